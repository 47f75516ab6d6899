title: The keyword tasks under stress
description: >
  Three random draws of 3,000 documents and of each hardship: class sizes skewed 20:1, only 300 documents, one keyword for
  each class, one keyword in ten under a wrong class, and a third of the documents from no listed
  class with a catch-all. The tasks are those with several keywords for each class. words-only is
  the default recipe with no encoder.
order: 23

settings:
  split: none
  sample: 3000
  sweep:
    stress: [skewed, 300-documents, one-keyword, wrong-keywords, catch-all]
    stress_draw: [0, 1, 2]
datasets:
  ng20: &newsgroups {corpus: 20news-bydate, part: subject-and-body, words_file: words/ng20.yaml}
  ibm-mac:
    <<: *newsgroups
    words_file: words/ibm-mac.yaml
    classes: [comp.sys.ibm.pc.hardware, comp.sys.mac.hardware]
  news: {corpus: ag-news, words_file: words/ag-more-keywords.yaml}
  thucnews: {words_file: words/thucnews.yaml}
  webkb: {words_file: words/webkb.yaml}
  movie: {corpus: movie-reviews, words_file: words/movie.yaml}
  sms: {corpus: sms-spam, words_file: words/sms.yaml}

methods:
  ge-fl: {trainer: gefl-train, recipe: ge-fl}
  words-only: {trainer: gefl-train, encoder: none}
  auto: {trainer: gefl-train}

views:
  - {rows: [stress]}
  - {name: macro-f1, title: Macro-F1, rows: [stress], metric: macro_f1}
  - {name: by-task, title: Accuracy by task, rows: [stress, dataset]}

claims:
  - text: In each case the default recipe is on average no worse than plain GE-FL (accuracy)
    of: {method: auto}
    against: {method: ge-fl}
    for_each: [stress]
    at_least: 0
  - text: In each case the default recipe is on average no worse than plain GE-FL (macro-F1)
    of: {method: auto}
    against: {method: ge-fl}
    for_each: [stress]
    at_least: 0
    metric: macro_f1
