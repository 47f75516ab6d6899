title: What the paper leaves open
description: >
  Table 1's GE-FL with one choice changed at a time, on the first five of the same splits.
order: 20
trials: 5

settings: {trainer: ge-fl, words: 100}

datasets:
  med-space:
  ibm-mac:
  baseball-hockey:
  webkb: {words: 200}
  20-newsgroups: {words: 1000}

methods:
  as in Table 1:
  threshold 5: {frequency_threshold: 5}
  threshold 50: {frequency_threshold: 50}
  information gain: {features: information-gain}
  no discards by lift: {lift: 0}
  count weighting: {weighting: count}
  variance 0.1: {variance: 0.1}
  variance 10: {variance: 10}
  tighter stopping: {tolerance: 0.00001}
  no stop list: {stop_list: false}
  with numbers: {numbers: true}
  with Subject lines: {part: subject-and-body}
  scored on training documents: {split: none}

views:
  - {rows: [method], columns: dataset}
