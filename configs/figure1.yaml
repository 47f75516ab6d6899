title: "Figure 1: choosing words and estimating their distributions"
description: >
  GE-FL's held-out accuracy for oracle and LDA candidates, with each way to estimate reference
  distributions. The oracle's own candidates are each class's purest words, in turn. It labels a
  candidate whose best class is at least halfway from uniform to certain, and discards the rest.
  The second figure charges for those discards. Oracle and information-gain candidates read the
  hidden labels; LDA and frequency candidates do not.
order: 2
trials: 5

settings: {trainer: ge-fl, associations: oracle, frequency_threshold: 10, discard: halfway}

datasets:
  med-space:
  ibm-mac:
  financial-healthcare:
  baseball-hockey:
  webkb:
  20-newsgroups: {trials: 3}

methods:
  ge-fl:
    sweep:
      features: [oracle-by-class, lda]
      reference: [oracle, schapire, voted]
      words_per_class: [2, 5, 15, 50, 150]
  ge-fl-by-words-shown:
    reference: schapire
    sweep:
      features: [information-gain, lda, frequency]
      shown: [10, 30, 100, 300]

views:
  - kind: figure
    where: {method: ge-fl}
    x: words_per_class
    x_label: labelled words ÷ classes
    log_x: true
    colour: reference
    dashes: features
    bands: false
  - kind: figure
    name: words-shown
    title: Candidates against the words shown, with Schapire distributions
    where: {method: ge-fl-by-words-shown}
    x: shown
    x_label: words shown, labelled or discarded
    log_x: true
    colour: features
  - name: fifty-words
    title: With 50 times as many labelled words as classes
    where: {words_per_class: 50}
    rows: [dataset, features]
    columns: reference

claims:
  - text: Oracle features with oracle distributions beat LDA features with either heuristic (mean over the curve)
    short: The oracles beat the heuristics
    paper: clearly better
    where: {method: ge-fl}
    of: {features: oracle-by-class, reference: oracle}
    against: {features: lda, reference: [voted, schapire]}
    for_each: [dataset]
    at_least: 0
  - text: LDA features beat the most frequent words (mean over the curve of words shown)
    short: LDA words beat frequent words
    paper: much better
    where: {method: ge-fl-by-words-shown}
    of: {features: lda}
    against: {features: frequency}
    for_each: [dataset]
    at_least: 0.01
  - text: The heuristics still train accurate models (50 LDA words a class with Schapire distributions, beside both oracles)
    short: The heuristics stay within 5 points
    paper: accurate
    where: {words_per_class: 50}
    of: {features: lda, reference: schapire}
    against: {features: oracle-by-class, reference: oracle}
    for_each: [dataset]
    at_least: -0.05
  - text: A small number of associations is near the best (50 LDA words a class beside any other number, Schapire distributions)
    short: Few words are nearly the best
    paper: near best
    where: {method: ge-fl, features: lda, reference: schapire}
    of: {words_per_class: 50}
    against: {words_per_class: [2, 5, 15, 150]}
    for_each: [dataset]
    at_least: -0.03
