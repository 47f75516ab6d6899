title: "Section 5.4: uncertainty sampling against random documents"
description: >
  The paper remarks that uncertainty sampling was superior to choosing documents at random. Here
  each document gets its true label, and the next is the one of which logistic regression is least
  sure, or a random one. Held-out accuracy on Table 1's splits.
order: 4.5
trials: 10

settings:
  sweep:
    strategy: [uncertain-documents, random-documents]
    labelled: [10, 25, 50, 100]

datasets: [med-space, ibm-mac, baseball-hockey]

methods:
  entropy-regularization: {entropy_weight: 0.05}  # as in figure2.yaml
  supervised: {trainer: logistic}

labels:
  strategy: {uncertain-documents: least certain, random-documents: random}
  method: {entropy-regularization: entropy regularization}

views:
  - {kind: figure, x: labelled, x_label: labelled documents, colour: strategy, dashes: method, bands: false}
  - {name: hundred, title: With 100 documents, where: {labelled: 100}, rows: [method, dataset], columns: strategy}

claims:
  - text: Uncertainty sampling beats random documents (mean over the tasks and the curve)
    short: Uncertainty sampling beats random documents
    paper: superior
    of: {strategy: uncertain-documents}
    against: {strategy: random-documents}
    for_each: [method]
    at_least: 0
  - text: It beats them on each task, with the study's 100 documents and entropy regularization
    short: Uncertainty sampling leads at 100 documents
    paper: superior
    where: {labelled: 100, method: entropy-regularization}
    of: {strategy: uncertain-documents}
    against: {strategy: random-documents}
    for_each: [dataset]
    at_least: 0
