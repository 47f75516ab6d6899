title: "Figure 1: choosing words and estimating their distributions"
description: >
  GE-FL's held-out accuracy for each way to choose candidate words and each way to estimate
  reference distributions. An oracle labels or discards each candidate. Oracle and information-gain
  candidates read the hidden labels; LDA and frequency candidates do not.
order: 2
trials: 5

settings:
  associations: oracle
  sweep:
    features: [oracle, lda, frequency, information-gain]
    reference: [voted, schapire, oracle]
    words: [5, 10, 25, 50, 100, 250, 500]

datasets:
  med-space:
  ibm-mac:
  financial-healthcare:
  baseball-hockey:
  webkb:
  20-newsgroups: {sweep: {words: [5, 25, 100, 500, 2000]}}

methods: [ge-fl]

views:
  - kind: figure
    x: words
    x_label: labelled words
    log_x: true
    colour: features
    dashes: reference
  - title: With 100 labelled words
    where: {words: 100}
    rows: [dataset, reference]
    columns: features

claims:
  - text: Oracle features with oracle distributions beat LDA features with either heuristic (mean over the curve)
    paper: clearly better
    of: {features: oracle, reference: oracle}
    against: {features: lda, reference: [voted, schapire]}
    for_each: [dataset]
    at_least: 0
  - text: LDA features beat the most frequent words (mean over the curves)
    paper: much better
    of: {features: lda}
    against: {features: frequency}
    for_each: [dataset]
    at_least: 0.01
  - text: The heuristics still train accurate models (100 LDA words with Schapire distributions, beside both oracles)
    paper: accurate
    where: {words: 100}
    of: {features: lda, reference: schapire}
    against: {features: oracle, reference: oracle}
    for_each: [dataset]
    at_least: -0.05
  - text: A small number of associations is near the best (100 LDA words beside any number, Schapire distributions)
    paper: near best
    where: {features: lda, reference: schapire}
    of: {words: 100}
    against: {words: [5, 10, 25, 50, 100, 250, 500, 2000]}
    for_each: [dataset]
    at_least: -0.03
