title: Choosing the weight of a labelled document beside GE-FL's words
description: >
  GE-FL from a few LDA words, as the oracle labels them, together with the true labels of random
  documents. The default weight comes from these tasks, none of which is among the paper's.
order: 23
trials: 5

settings:
  corpus: 20-newsgroups
  trainer: ge-fl
  features: lda
  discard: halfway
  reference: schapire
  sweep: {words_per_class: [3, 15]}

datasets:
  autos-motorcycles: {classes: [rec.autos, rec.motorcycles]}
  graphics-x: {classes: [comp.graphics, comp.windows.x]}
  guns-mideast: {classes: [talk.politics.guns, talk.politics.mideast]}
  ag-news: {corpus: ag-news, first: 4000}

methods:
  words alone:
  with documents:
    sweep:
      label_weight: [0.01, 0.03, 0.1, 0.3, 1]
      labelled: [5, 20, 100, 500]

views:
  - {rows: [words_per_class, label_weight], columns: labelled, best: none}
