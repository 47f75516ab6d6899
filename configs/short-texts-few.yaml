extends: short-texts
title: Short texts, with only 300 documents
description: >
  Three random samples of 300 documents from each set, fitted without labels and scored on
  themselves.
order: 7.1

settings: {sample: 300, sweep: {stress_draw: [0, 1, 2]}}
methods: [ge-fl, words-only, auto]

views:
  - {rows: [dataset], mean_row: true}
  - {name: calibration, title: Calibration error, metric: calibration_error, rows: [dataset], mean_row: true}
claims:
  - text: The default recipe's confidence is within 15 points of its accuracy on every task
    of: {method: auto}
    metric: calibration_error
    for_each: [dataset]
    at_most: 0.15
