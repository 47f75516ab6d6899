title: What a minute of annotation buys
description: >
  A simulated annotator starts from the class names alone, and answers what gefl asks until its time
  is spent. Its pace and its errors are inputs, not findings. As the paper reports, a document takes
  7 seconds and a word 3.7 times less, and 5% of the documents and 8% of the kept words get a wrong
  label, here at random. It skips a word that Figure 1's oracle would discard, which also takes time.
  In turn means 20 words, then 5 documents. The supervised methods are logistic regression on
  tf-idf, with uncertainty sampling, and on the default encoder's embeddings of random documents.
  Each task has 1,000 training documents, and 600 more are scored.
order: 6
trials: 3

settings:
  sample: 1600
  test_share: 0.375
  discard: halfway
  word_accuracy: 0.92
  document_accuracy: 0.95
  words_per_turn: 20
  reference: schapire
  sweep: {minutes: [1, 3, 10]}

datasets: [med-space, ibm-mac, baseball-hockey, ag-news, snippets, tweet-emotion]

methods:
  auto-words: {trainer: gefl-train, strategy: words, sweep: &from-zero {minutes: [0, 1, 3, 10]}}
  auto-documents: {trainer: gefl-train, strategy: documents, sweep: *from-zero}
  auto-both: {trainer: gefl-train, strategy: in-turn, batch: 5, sweep: *from-zero}
  ge-fl-words: {trainer: ge-fl, strategy: words, guide: ge-fl}
  ge-fl-both: {trainer: ge-fl, strategy: in-turn, guide: ge-fl, batch: 5}
  supervised: {trainer: logistic, strategy: uncertain-documents, representation: tf-idf, variance: 10}
  supervised-embeddings: {trainer: logistic-on-embeddings, strategy: random-documents}

labels:
  method:
    auto-words: default recipe, words
    auto-documents: default recipe, documents
    auto-both: default recipe, both in turn
    ge-fl-words: GE-FL, words
    ge-fl-both: GE-FL, both in turn
    supervised: supervised, tf-idf
    supervised-embeddings: supervised, embeddings

views:
  - &figure {kind: figure, x: minutes, x_label: minutes of annotation, bands: false}
  - {<<: *figure, name: mean, panels: [], y_label: mean accuracy over six tasks}
  - {name: means, title: Mean over the tasks, rows: [minutes]}
  - {name: by-task, title: By task, rows: [dataset, minutes]}

claims:
  - &lead
    text: For the default recipe, words buy more than documents
    where: {minutes: [1, 3, 10]}
    of: {method: auto-words}
    against: {method: auto-documents}
    for_each: [minutes]
    at_least: 0
  - <<: *lead
    text: Words and documents in turn buy more than words alone
    of: {method: auto-both}
    against: {method: auto-words}
  - <<: *lead
    text: With words, the default recipe beats GE-FL
    against: {method: ge-fl-words}
  - <<: *lead
    text: GE-FL on words beats both supervised methods
    of: {method: ge-fl-words}
    against: {method: [supervised, supervised-embeddings]}
