title: "Figure 2: accuracy against annotation time"
description: >
  Each annotator labels 100 LDA words, then 100 documents chosen by uncertainty sampling. Words and
  documents each start their own clock. With simulated annotators, the pace and the error rates are
  inputs taken from the paper, not findings, and each trial draws the topics and the annotators
  anew. They keep the words that Figure 1's oracle would. The second figure adds supervised
  training, and entropy regularization that is told the classes are equally common.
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

labels:
  method:
    ge-fl: GE-FL on words
    entropy-regularization: entropy regularization
    entropy-with-shares: the same with class shares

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
    short: GE-FL leads even if class shares are known
    where: {seconds: last}
    of: {method: ge-fl}
    against: {method: entropy-with-shares}
    at_least: 0
  - text: For the same time, words mostly give the better model (mean over the annotators and the curve)
    short: Words are better for the same time
    paper: in most cases
    of: {method: ge-fl}
    against: {method: entropy-regularization}
    for_each: [dataset]
    at_least: 0
  - text: Early on GE-FL can be about 40 points ahead (the largest gap between an annotator's curves)
    short: GE-FL can be about 40 points ahead
    paper: as high as +0.40
    of: {method: ge-fl}
    against: {method: entropy-regularization}
    compare: largest-gap
    along: seconds
    for_some: [dataset, annotator]
    at_least: 0.3
    at_most: 0.5
  - text: On ibm-mac, words can reach an accuracy about 24 times sooner (where documents never catch up, the whole session counts)
    short: Words can be about 24 times quicker
    paper: 24× for one annotator
    where: {dataset: ibm-mac}
    of: {method: ge-fl}
    against: {method: entropy-regularization}
    compare: speed-up
    along: seconds
    for_some: [annotator]
    at_least: 12
    at_most: 48
  - text: On ibm-mac, one minute of words can beat ten minutes of documents
    short: A minute of words can beat ten of documents
    paper: +0.03 for one annotator
    where: {dataset: ibm-mac}
    of: {method: ge-fl, seconds: 60}
    against: {method: entropy-regularization, seconds: 600}
    for_some: [annotator]
    at_least: 0
  - text: On baseball-hockey, 90 seconds of words can come within 3 points of 0.90
    short: 90 seconds can reach about 0.90
    paper: 0.90 for one annotator
    of: {dataset: baseball-hockey, method: ge-fl, seconds: 90}
    for_some: [annotator]
    at_least: 0.87
    at_most: 0.93
