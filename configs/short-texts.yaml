title: Classifying short texts from keywords
description: >
  Eight sets of real short texts, with model-written keywords. Each is fitted on all its documents
  without labels and scored on the same documents. auto is the model that gefl train saves, and
  words-only is the same with no encoder. similarity gives each document the class with the nearest
  embedding. The recipe's constants were chosen with these tasks in view.
order: 7

settings: {split: none, measure: confidence}
datasets:
  airline: {words_file: words/airline.yaml}
  banking77: {words_file: words/banking77.yaml}
  cfpb: {words_file: words/cfpb.yaml}
  trec: {words_file: words/trec.yaml}
  tweet-emotion: {words_file: words/tweet-emotion.yaml}
  dbpedia14: {words_file: words/dbpedia14.yaml}
  sst2: {words_file: words/sst2.yaml}
  stackoverflow: {words_file: words/stackoverflow.yaml}

methods:
  ge-fl: {trainer: gefl-train, recipe: ge-fl}
  similarity:
  words-only: {trainer: gefl-train, encoder: none}
  auto: {trainer: gefl-train}

views:
  - {mean_row: true}
  - {name: macro-f1, title: Macro-F1, metric: macro_f1, mean_row: true}
  - name: calibration
    title: Calibration error
    metric: calibration_error
    where: &models {method: [ge-fl, words-only, auto]}
    mean_row: true
  - name: surest-50
    title: Accuracy on the most confident half
    metric: accuracy_surest_50
    where: *models
    mean_row: true

claims:
  - text: On no task is the default recipe over a point under embedding similarity
    of: {method: auto}
    against: {method: similarity}
    for_each: [dataset]
    at_least: -0.01
  - text: With no encoder, on no task is it over a point under plain GE-FL
    of: {method: words-only}
    against: {method: ge-fl}
    for_each: [dataset]
    at_least: -0.01
  - text: Its confidence is within 15 points of its accuracy on every task
    of: {method: auto}
    metric: calibration_error
    for_each: [dataset]
    at_most: 0.15
