title: "Table 3: the annotators' accuracy"
description: >
  Answers in the logs, scored against the oracle. With simulated annotators, these rates and the
  pace are inputs taken from the paper, not findings: the table only shows what was drawn.
order: 7
trials: 5
store_logs: false  # they are Figure 2's

settings:
  simulated_annotators: annotators/simulated.yaml  # --set logs=FOLDER reads real logs instead
  split: study

datasets: [ibm-mac, med-space, baseball-hockey]
methods:
  document-labelling: {measure: document-labelling}
  feature-selection: {measure: feature-selection}
  feature-labelling: {measure: feature-labelling}

paper:
  by: [annotator, dataset, method]
  values:
    simulated-1:  # the paper's User 1
      ibm-mac: {document-labelling: 0.90, feature-selection: 0.80, feature-labelling: 1.00}
      med-space: {document-labelling: 0.95, feature-selection: 1.00, feature-labelling: 1.00}
      baseball-hockey: {document-labelling: 0.98, feature-selection: 1.00, feature-labelling: 0.91}
    simulated-2:  # the paper's User 2
      ibm-mac: {document-labelling: 0.92, feature-selection: 0.88, feature-labelling: 0.75}
      med-space: {document-labelling: 0.98, feature-selection: 0.93, feature-labelling: 0.86}
      baseball-hockey: {document-labelling: 0.96, feature-selection: 0.88, feature-labelling: 0.79}
    simulated-3:  # the paper's User 3
      ibm-mac: {document-labelling: 0.91, feature-selection: 0.86, feature-labelling: 1.00}
      med-space: {document-labelling: 0.99, feature-selection: 1.00, feature-labelling: 0.97}
      baseball-hockey: {document-labelling: 0.96, feature-selection: 1.00, feature-labelling: 1.00}

views:
  - {rows: [annotator, dataset], mean_row: true, best: none}

claims:
  - text: Labelling a word is about 3.7 times faster than labelling a document
    short: Words are faster to label
    paper: 3.7×
    of: {method: document-labelling}
    against: {method: feature-labelling}
    compare: ratio
    metric: seconds_per_item
    at_least: 3.2
    at_most: 4.2
  - text: The annotators' mean accuracies are within 3 points of the published ones
    short: Annotators are as accurate as the paper's
    paper: 0.95, 0.93, 0.92
    of: {}
    against: paper
    for_each: [method]
    at_least: -0.03
    at_most: 0.03
