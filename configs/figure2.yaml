title: "Figure 2: accuracy against annotation time"
description: >
  Each annotator labels 100 LDA words, then 100 documents chosen by uncertainty sampling. Words and
  documents each start their own clock. With simulated annotators, the pace and the error rates are
  inputs taken from the paper, not findings, and each trial draws the annotators anew. The second
  figure adds supervised training, and entropy regularization that is told the classes are equally
  common.
order: 5
trials: 5

settings:
  simulated_annotators: annotators/simulated.yaml  # --set logs=FOLDER reads real logs instead
  split: study
  sample_every: 30

datasets: [med-space, ibm-mac, baseball-hockey]

methods:
  ge-fl: {associations: log, reference: schapire}
  # entropy-weight.yaml chose both weights, on other tasks.
  entropy-regularization: {labelled: log, entropy_weight: 0.05}
  entropy-with-shares:
    trainer: entropy-regularization
    labelled: log
    entropy_weight: 0.2
    class_shares: uniform
    sample_every: 120
  supervised: {trainer: logistic, labelled: log, sample_every: 120}

views:
  - kind: figure
    where: {method: [ge-fl, entropy-regularization]}
    x: seconds
    x_label: annotation time (seconds)
    panels: [dataset, annotator]
  - kind: figure
    name: other-methods
    title: Other ways to train on the documents, averaged over the annotators
    x: seconds
    x_label: annotation time (seconds)
  - {name: two-minutes, title: After two minutes, where: {seconds: 120}, rows: [dataset], mean_row: true}
  - {name: end, title: At the end, where: {seconds: last}, rows: [dataset], mean_row: true}

claims:
  - text: GE-FL's final accuracy is above entropy regularization's, on average
    short: GE-FL leads at the end
    paper: "+0.010"
    where: {seconds: last}
    of: {method: ge-fl}
    against: {method: entropy-regularization}
    at_least: 0
  - text: The same, against entropy regularization that is told the class shares
    short: It leads even if class shares are known
    where: {seconds: last}
    of: {method: ge-fl}
    against: {method: entropy-with-shares}
    at_least: 0
  - text: Early on GE-FL is far ahead (the largest gap between the curves)
    short: It is far ahead early on
    paper: up to +0.40
    of: {method: ge-fl}
    against: {method: entropy-regularization}
    compare: largest-gap
    along: seconds
    for_each: [dataset, annotator]
    at_least: 0.05
  - text: Words reach an accuracy sooner than documents do (the largest speed-up to equal accuracy; where documents never catch up, the whole session counts)
    short: It reaches an accuracy sooner
    paper: 24× for one annotator on ibm-mac
    of: {method: ge-fl}
    against: {method: entropy-regularization}
    compare: speed-up
    along: seconds
    for_each: [dataset, annotator]
    at_least: 2
  - text: On ibm-mac, one minute of words beats ten minutes of documents
    short: A minute of words beats ten of documents
    paper: "+0.03"
    where: {dataset: ibm-mac}
    of: {method: ge-fl, seconds: 60}
    against: {method: entropy-regularization, seconds: 600}
    for_each: [annotator]
    at_least: 0
  - text: On baseball-hockey, 90 seconds of words can reach 0.90
    short: 90 seconds reach 0.90
    paper: 0.90 for one annotator
    of: {dataset: baseball-hockey, method: ge-fl, seconds: 90}
    for_each: [annotator]
    at_least: 0.9
