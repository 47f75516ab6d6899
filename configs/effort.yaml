title: What a minute of annotation buys
description: >
  A simulated annotator starts from the class names alone, and answers what gefl asks until its time
  is spent. Its pace and its errors are inputs, not findings: as the paper reports, a document takes
  7 seconds and a word 3.7 times less, and 5% of the document labels and 8% of the word labels are
  wrong, here at random. It skips a word that Figure 1's oracle would discard, which also takes
  time. In turn means 20 words, then 5 documents. Supervised learning is logistic regression on
  tf-idf, with documents chosen by uncertainty sampling. Held-out accuracy on 2,000 documents' splits.
order: 6
trials: 3

settings:
  first: 2000
  discard: halfway
  word_accuracy: 0.92
  document_accuracy: 0.95
  words_per_turn: 20
  reference: schapire
  sweep: {minutes: [1, 2, 5, 10]}

datasets: [med-space, ibm-mac, baseball-hockey, ag-news, snippets, tweet-emotion]

methods:
  ge-fl-words: {trainer: ge-fl, strategy: words, guide: ge-fl}
  ge-fl-both: {trainer: ge-fl, strategy: in-turn, guide: ge-fl, batch: 5}
  auto-words: {trainer: gefl-train, strategy: words}
  auto-documents: {trainer: gefl-train, strategy: documents}
  auto-both: {trainer: gefl-train, strategy: in-turn, batch: 5}
  supervised: {trainer: logistic, strategy: uncertain-documents, representation: tf-idf, variance: 10}

labels:
  method:
    ge-fl-words: GE-FL, words
    ge-fl-both: GE-FL, both in turn
    auto-words: default recipe, words
    auto-documents: default recipe, documents
    auto-both: default recipe, both in turn
    supervised: supervised, documents

views:
  - {kind: figure, x: minutes, x_label: minutes of annotation, log_x: true, bands: false}
  - {name: means, title: Mean over the tasks, rows: [minutes]}
  - {name: by-task, title: By task, rows: [dataset, minutes]}
