title: What the paper leaves open
description: >
  Table 1's GE-FL with one choice changed at a time, on the first of the same splits. The last
  rows give Figure 1's LDA words, with Schapire distributions, to each of the oracle's rules for
  discarding.
order: 20
trials: 5

settings: {trainer: ge-fl, frequency_threshold: 10, discard: halfway, words_per_class: 50}

datasets:
  med-space:
  ibm-mac:
  financial-healthcare:
  baseball-hockey:
  webkb:
  20-newsgroups: {trials: 2}

methods:
  as in Table 1:
  threshold 5: {frequency_threshold: 5}
  threshold 20: {frequency_threshold: 20}
  threshold 50: {frequency_threshold: 50}
  class by class: {features: oracle-by-class}
  information gain: {features: information-gain}
  count weighting: {weighting: count}
  variance 0.1: {variance: 0.1}
  variance 10: {variance: 10}
  tighter stopping: {tolerance: 0.00001}
  no stop list: {stop_list: false}
  with numbers: {numbers: true}
  with Subject lines: {part: subject-and-body}
  scored on training documents: {split: none}
  LDA words:
    features: lda
    reference: schapire
    sweep: {discard: [halfway, lift, information-gain]}

views:
  - {rows: [method, discard], columns: dataset}
  - name: words-kept
    title: LDA words kept, of the 50 for each class that are asked for
    where: {method: LDA words}
    metric: words_kept
    rows: [discard]
    columns: dataset
