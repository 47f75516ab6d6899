title: Which words to ask about
description: >
  GE-FL's held-out accuracy against the number of words shown to a simulated annotator: the oracle,
  which gives each word its true classes or skips it. "suggested" is the order of gefl label,
  started from class names alone and steered by the answers so far. No order reads a hidden label.
order: 9
simulated: true
trials: 5

settings:
  trainer: ge-fl
  associations: oracle
  reference: schapire
  sweep:
    shown: [10, 25, 50, 100]

datasets: [med-space, ibm-mac, financial-healthcare, baseball-hockey, webkb, 20-newsgroups]

methods:
  suggested: {features: suggested}
  lda: {features: lda}
  frequency: {features: frequency}

views:
  - {kind: figure, x: shown, x_label: words shown}
  - {title: After 50 words, where: {shown: 50}, rows: [dataset], mean_row: true}
  - {title: After 100 words, where: {shown: 100}, rows: [dataset], mean_row: true}

claims:
  - text: 50 suggested words reach the accuracy of LDA's 100, on average over the tasks
    of: {method: suggested, shown: 50}
    against: {method: lda, shown: 100}
    at_least: 0
  - text: Suggested words beat the most frequent words (mean over the curve)
    of: {method: suggested}
    against: {method: frequency}
    for_each: [dataset]
    at_least: 0
