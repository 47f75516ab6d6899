title: What labelled documents add
description: >
  Twelve tasks, each trained on its first 1,600 rows and scored on the next 800, with three draws of
  the labels. A simulated annotator gives the true labels. auto has the keywords and random labels,
  and asked has those of the documents that gefl asks about, 20 at a time. errors has corrected
  errors of the keyword model, one-class has labels of one class, and per-class has five of each.
  svm (on tf-idf) has the labels alone.
order: 7.2
trials: 3
simulated: true

settings: {first: 2400, split: 1600, trainer: gefl-train}
datasets:
  airline: {words_file: words/airline.yaml}
  clauses: {words_file: words/clauses.yaml}
  clinc10: {words_file: words/clinc10.yaml}
  crisis: {words_file: words/crisis.yaml}
  fr-news: {words_file: words/fr-news.yaml}
  github-issues: {words_file: words/github-issues.yaml}
  helpdesk: {words_file: words/helpdesk.yaml}
  patient-survey: {words_file: words/patient-survey.yaml}
  phrasebank: {words_file: words/phrasebank.yaml}
  trec: {words_file: words/trec.yaml}
  tweet-emotion: {words_file: words/tweet-emotion.yaml}
  vi-feedback: {words_file: words/vi-feedback.yaml}

methods:
  no-labels: {trials: 1}
  auto: {sweep: &curve {labelled: [40, 100, 400, 1600]}}
  asked: {strategy: documents, batch: 20, trials: 1, sweep: {labelled: [40, 100]}}
  errors: {labelled_from: errors, labelled: 40}
  one-class: {labelled_from: one-class, labelled: 10}
  per-class: {labelled_per_class: 5}
  svm: {trainer: svm, stop_list: false, numbers: true, sweep: *curve}

views:
  - kind: figure
    where: {method: [auto, asked, svm, no-labels]}
    x: labelled
    x_label: labelled documents
    log_x: true
  - {name: means, title: Mean over the tasks, rows: [labelled]}
  - {name: by-task, title: By task, rows: [dataset, labelled]}

claims:
  - &harmless
    text: Random labels cost no task over a point
    of: {method: auto, labelled: 40}
    against: {method: no-labels}
    for_each: [dataset]
    at_least: -0.01
  - {<<: *harmless, text: Nor do those that gefl asks for, of: {method: asked, labelled: 40}}
  - {<<: *harmless, text: Nor do corrected errors, of: {method: errors}}
  - {<<: *harmless, text: Nor do labels of one class, of: {method: one-class}}
  - {<<: *harmless, text: Nor do five labels of each class, of: {method: per-class}}
  - text: With all the labels, on no task is the default recipe over a point under an SVM
    where: {labelled: 1600}
    of: {method: auto}
    against: {method: svm}
    for_each: [dataset]
    at_least: -0.01
