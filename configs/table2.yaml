title: "Table 2: words on which the annotators agree"
description: >
  The LDA words to which every annotator gave the same, correct class. Simulated annotators know
  every word's true distribution, so they agree on far more words than the paper's people did.
order: 5

settings:
  simulated_annotators: annotators/simulated.yaml  # --set logs=FOLDER reads real logs instead
  split: study

datasets: [med-space, ibm-mac, baseball-hockey]
methods:
  agreement: {measure: agreement}

views:
  - kind: words
