title: What labelled documents add
description: >
  The short-text tasks, scored on a held-out quarter, with three draws of the split and the labels.
  auto has the keywords, the unlabelled documents and the labels. svm (on tf-idf) and
  logistic-on-embeddings have the labels alone. no-labels is auto with none. The last point, at
  10,000, is every label of the other three quarters.
order: 7.2
trials: 3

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
  auto: {trainer: gefl-train, sweep: &curve {labelled: [50, 200, 1000, 10000]}}
  svm: {stop_list: false, numbers: true, sweep: *curve}
  logistic-on-embeddings: {sweep: *curve}
  no-labels: {trainer: gefl-train}

views:
  - {kind: figure, x: labelled, x_label: labelled documents, log_x: true}
  - {name: means, title: Mean over the tasks, rows: [labelled]}
  - {name: by-task, title: By task, rows: [dataset, labelled]}

claims:
  - text: Labels never cost a task over a point
    of: {method: auto}
    against: {method: no-labels}
    for_each: [dataset, labelled]
    at_least: -0.01
  - text: On no task is the default recipe over a point under an SVM with the same labels
    of: {method: auto}
    against: {method: svm}
    for_each: [dataset, labelled]
    at_least: -0.01
  - text: On average it is above logistic regression on embeddings
    of: {method: auto}
    against: {method: logistic-on-embeddings}
    for_each: [labelled]
    at_least: 0
