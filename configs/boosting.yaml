title: "Section 5.2: GE-FL and boosting with prior knowledge"
description: >
  Held-out error on 20 Newsgroups. GE-FL uses keywords and no labelled document; boosting gets the
  same keywords and labelled documents. Two model-written lists stand in for that of Schapire et al.
  (2002). One has as many associations, 138. The other keeps each class's first two words; it is one
  of two lists tried, and was chosen because its prior model's error is near the paper's 64%.
  GE-FL's constraints weigh a document by a word's presence, or by its count as the paper writes.
order: 3
trials: 5

settings: {corpus: 20-newsgroups, associations: file, reference: schapire}
datasets:
  138 keywords: {words_file: words/ng20.yaml}
  40 keywords: {words_file: words/ng20-first-two.yaml}

methods:
  ge-fl:
  ge-fl-counts: {trainer: ge-fl, weighting: count}
  prior-alone: {trainer: boosting-with-prior, labelled: 0}
  boosting-with-prior: &curve
    trials: 3
    sweep: {labelled: [50, 200, 400, 800, 1600, 3200]}
  # It reads no keyword. With one list named, both panels share its runs.
  boosting: {<<: *curve, trials: 1, words_file: words/ng20.yaml}

paper:
  values:
    40 keywords: {ge-fl: 0.46, ge-fl-counts: 0.46, prior-alone: 0.36}

views:
  - {kind: figure, x: labelled, x_label: labelled documents, log_x: true, as_error: true}
  - {name: no-documents, title: With no labelled document, where: {method: [prior-alone, ge-fl, ge-fl-counts]}, rows: [dataset]}

claims:
  - text: From the associations alone, GE-FL is at least 10 points better than boosting's prior model
    short: GE-FL is 10 points above the prior model
    paper: "+0.10"
    of: {method: ge-fl}
    against: {method: prior-alone}
    for_each: [dataset]
    at_least: 0.1
  - text: The same, with count weighting
    short: The same with count weighting
    paper: "+0.10"
    of: {method: ge-fl-counts}
    against: {method: prior-alone}
    for_each: [dataset]
    at_least: 0.1
  - &crossing
    text: Boosting with the prior needs about 400 labelled documents to match GE-FL
    short: Boosting needs about 400 documents
    paper: "400"
    of: {method: ge-fl}
    against: {method: boosting-with-prior}
    compare: crossing
    along: labelled
    for_each: [dataset]
    at_least: 200
    at_most: 800
  - <<: *crossing
    text: The same, with count weighting
    short: About 400, with count weighting
    of: {method: ge-fl-counts}
