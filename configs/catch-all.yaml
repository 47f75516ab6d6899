title: Catch-alls of four sizes
description: >
  The words gain a catch-all that is empty, or that holds an eighth, a third or two thirds of the
  documents, made from random classes that lose their keywords. No share is given. no-estimate is the
  default recipe without its estimate of that share, whose constants were chosen with these tasks
  in view.
order: 7.55

settings:
  split: none
  sample: 3000
  sweep:
    stress: [empty-catch-all, small-catch-all, catch-all, large-catch-all]
    stress_draw: [0, 1]
datasets:
  news: {corpus: ag-news, words_file: words/ag-more-keywords.yaml}
  cfpb: {words_file: words/cfpb.yaml}
  clinc10: {words_file: words/clinc10.yaml}
  dbpedia14: {words_file: words/dbpedia14.yaml}
  fr-news: {words_file: words/fr-news.yaml}
  reviews: {words_file: words/reviews.yaml}
  ru-topics: {words_file: words/ru-topics.yaml}
  snippets: {words_file: words/snippets.yaml}
  stackoverflow: {words_file: words/stackoverflow.yaml}
  thucnews: {words_file: words/thucnews.yaml}
  trec: {words_file: words/trec.yaml}
  tweet-emotion: {words_file: words/tweet-emotion.yaml}

methods:
  ge-fl: {trainer: gefl-train, recipe: ge-fl}
  words-only: {trainer: gefl-train, encoder: none}
  no-estimate: {trainer: auto-without, without: catch_all_share}
  auto: {trainer: gefl-train}

views:
  - {rows: [stress], mean_row: true}
  - {name: by-task, title: Accuracy by task, rows: [stress, dataset]}

claims:
  - text: At each size the default recipe is on average no worse than plain GE-FL
    of: {method: auto}
    against: {method: ge-fl}
    for_each: [stress]
    at_least: 0
