title: "Section 5.2: GE-FL and boosting with prior knowledge"
description: >
  Held-out error on 20 Newsgroups. GE-FL uses 138 associations and no labelled document; boosting
  gets the same associations and labelled documents. The keywords are a model-written stand-in for
  those of Schapire et al. (2002), so errors are not comparable with the paper's 64% and 54%.
order: 3
trials: 5

settings: {associations: file, words_file: words/ng20.yaml, reference: schapire}
datasets: [20-newsgroups]

methods:
  ge-fl:
  boosting-with-prior: &curve
    sweep: {labelled: [25, 50, 100, 200, 400, 800, 1600, 3200]}
  boosting: *curve
  prior-alone: {trainer: boosting-with-prior, labelled: 0}

views:
  - {kind: figure, x: labelled, x_label: labelled documents, log_x: true, as_error: true}

claims:
  - text: From the associations alone, GE-FL is at least 10 points better than boosting's prior model
    paper: "+0.10"
    of: {method: ge-fl}
    against: {method: prior-alone}
    at_least: 0.1
  - text: Boosting with the prior needs about 400 labelled documents to match GE-FL
    paper: "400"
    of: {method: ge-fl}
    against: {method: boosting-with-prior}
    compare: crossing
    along: labelled
    at_least: 200
    at_most: 800
