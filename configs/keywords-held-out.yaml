extends: keywords
title: The keyword tasks on unseen documents
description: >
  A random quarter of each task is kept out of training and scored.
trials: 2
order: 25

settings: {split: random, measure: accuracy}
methods: [ge-fl, words-only]

views:
  - {mean_row: true}
claims: []
