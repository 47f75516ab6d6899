extends: figure2
title: "Figure 2, other annotators: keeping every word over 0.6"
description: >
  Figure 2 with annotators who keep every word that the paper would call predictive (over 0.6 for
  a class), where Figure 2's keep those at the oracle's bar of 0.75. We chose that bar with the
  paper's numbers in view, so this shows the alternative.
order: 5.5
store_logs: false

settings: {annotator_discard: lift, sample_every: 240}
methods: [ge-fl, entropy-regularization]

views:
  - {title: At the end, where: {seconds: last}, rows: [dataset], mean_row: true}

claims:
  - text: GE-FL's final accuracy is above entropy regularization's, on average
    short: GE-FL leads at the end
    paper: "+0.010"
    where: {seconds: last}
    of: {method: ge-fl}
    against: {method: entropy-regularization}
    at_least: 0
