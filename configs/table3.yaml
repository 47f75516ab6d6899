title: "Table 3: the annotators' accuracy"
description: >
  Answers in the logs, scored against the oracle. With simulated annotators, these rates and the
  pace are inputs taken from the paper, not findings: the table only shows what was drawn.
order: 6

settings:
  simulated_annotators: annotators/simulated.yaml  # --set logs=FOLDER reads real logs instead
  split: study

datasets: [ibm-mac, med-space, baseball-hockey]
methods:
  document-labelling: {measure: document-labelling}
  feature-selection: {measure: feature-selection}
  feature-labelling: {measure: feature-labelling}

views:
  - {rows: [annotator, dataset], mean_row: true}

claims:
  - text: Labelling a word is several times faster than labelling a document
    paper: 3.7×
    of: {method: document-labelling}
    against: {method: feature-labelling}
    compare: ratio
    metric: seconds_per_item
    at_least: 3
  - text: Annotators label documents, select words and label words accurately
    paper: 0.95, 0.93, 0.92
    of: {}
    for_each: [method]
    at_least: 0.9
