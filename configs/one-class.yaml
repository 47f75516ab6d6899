title: One rare class against the rest
description: >
  In each draw, one random class keeps its keywords and is cut to 1% to 5% of the documents. All the
  others become a catch-all. No share is given. keyword-matching flags every document with a keyword.
order: 7.6

settings:
  first: 2000
  split: none
  measure: one-class
  stress: one-against-rest
  sweep: {stress_draw: [0, 1, 2, 3]}
datasets:
  airline: {words_file: words/airline.yaml}
  banking77: {words_file: words/banking77.yaml}
  clinc10: {words_file: words/clinc10.yaml}
  crisis: {words_file: words/crisis.yaml}
  dbpedia14: {words_file: words/dbpedia14.yaml}
  fr-news: {words_file: words/fr-news.yaml}
  helpdesk: {words_file: words/helpdesk.yaml}
  medical: {words_file: words/medical.yaml}
  patient-survey: {words_file: words/patient-survey.yaml}
  snippets: {words_file: words/snippets.yaml}
  stackoverflow: {words_file: words/stackoverflow.yaml}
  tr-news: {words_file: words/tr-news.yaml}
  trec: {words_file: words/trec.yaml}
  tweet-emotion: {words_file: words/tweet-emotion.yaml}

methods:
  keyword-matching: {associations: file, literal: false}
  words-only: {trainer: gefl-train, encoder: none}
  auto: {trainer: gefl-train}

views:
  - {title: F1 of the class, metric: class_f1, rows: [dataset], mean_row: true}
  - {name: ranking, title: Average precision, metric: average_precision, rows: [dataset], mean_row: true}
  - {name: flagged, title: Documents flagged for each true one, metric: flagged_ratio, rows: [dataset]}

claims:
  - text: The default recipe's F1 is on average at least keyword matching's
    of: {method: auto}
    against: {method: keyword-matching}
    metric: class_f1
    at_least: 0
  - text: It ranks the documents better
    of: {method: auto}
    against: {method: keyword-matching}
    metric: average_precision
    at_least: 0
