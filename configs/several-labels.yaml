title: Several labels for a document
description: >
  Four sets in which a document may have several labels, each fitted on all its documents without
  labels and scored on the same documents. keyword-matching gives a document every class of which
  it has a word. one-label is the default recipe without --multi-label. The recipe's constants for
  several labels were chosen on these sets.
order: 7.4

settings: {split: none, measure: multi-label}
datasets:
  reuters10-multi: {words_file: words/reuters10-multi.yaml}
  absa-multi: {words_file: words/absa-multi.yaml}
  nlupp-multi: {words_file: words/nlupp-multi.yaml}
  goemotions-multi: {words_file: words/goemotions-multi.yaml}

methods:
  keyword-matching: {associations: file, literal: false}
  one-label: {trainer: gefl-train}
  words-only: {trainer: gefl-train, multi_label: true, encoder: none}
  auto: {trainer: gefl-train, multi_label: true}

views:
  - {title: Micro-F1, metric: micro_f1}
  - {name: macro-f1, title: Macro-F1, metric: macro_f1}

claims:
  - text: The default recipe's macro-F1 is above keyword matching's on every set
    of: {method: auto}
    against: {method: keyword-matching}
    metric: macro_f1
    for_each: [dataset]
    at_least: 0
