title: "Figure 2: accuracy against annotation time"
description: >
  Each annotator labels 100 LDA words, then 100 documents chosen by uncertainty sampling. Words and
  documents each start their own clock, and GE-FL stays level once the words run out. Entropy
  regularization is also told that the classes are equally common, without which it is erratic. With
  simulated annotators, the pace and the error rates are inputs taken from the paper, not findings.
order: 4

settings:
  simulated_annotators: annotators/simulated.yaml  # --set logs=FOLDER reads real logs instead
  split: study
  sample_every: 15

datasets: [med-space, ibm-mac, baseball-hockey]

methods:
  ge-fl: {associations: log, reference: schapire}
  # entropy-weight.yaml chose both weights, on other tasks.
  entropy-regularization: {labelled: log, entropy_weight: 0.2, class_shares: uniform}
  supervised: {trainer: logistic, labelled: log}
  entropy-without-shares: {trainer: entropy-regularization, labelled: log, entropy_weight: 0.05}

views:
  - {kind: figure, x: seconds, x_label: annotation time (seconds), panels: [dataset, annotator]}
  - {title: After one minute, where: {seconds: 60}, rows: [dataset, annotator], mean_row: true}
  - {title: At the end, where: {seconds: last}, rows: [dataset, annotator], mean_row: true}

claims:
  - text: GE-FL's final accuracy is above entropy regularization's, on average
    paper: "+0.010"
    where: {seconds: last}
    of: {method: ge-fl}
    against: {method: entropy-regularization}
    at_least: 0
  - text: The same, against entropy regularization that is not told the class shares
    paper: "+0.010"
    where: {seconds: last}
    of: {method: ge-fl}
    against: {method: entropy-without-shares}
    at_least: 0
  - text: After two minutes GE-FL is far ahead
    paper: up to +0.40
    where: {seconds: 120}
    of: {method: ge-fl}
    against: {method: entropy-regularization}
    for_each: [dataset]
    at_least: 0.05
  - text: On ibm-mac, one minute of words beats ten minutes of documents
    paper: 0.80 and 0.77
    where: {dataset: ibm-mac}
    of: {method: ge-fl, seconds: 60}
    against: {method: entropy-regularization, seconds: 600}
    for_each: [annotator]
    at_least: 0
  - text: On baseball-hockey, 90 seconds of words can reach 0.90
    paper: 0.90 for one annotator
    of: {dataset: baseball-hockey, method: ge-fl, seconds: 90}
    for_each: [annotator]
    at_least: 0.9
