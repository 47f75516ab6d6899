title: "Human associations: the 18 words of Table 2"
description: >
  GE-FL from the words in the paper's Table 2, which its three annotators labelled: five to seven
  for each task. They are the words that all three got right, so the result is optimistic. The other
  methods get the true labels of 100 random documents. Held-out accuracy on Table 1's splits.
order: 4
trials: 10

datasets:
  med-space: {words_file: words/table2/med-space.yaml}
  ibm-mac: {words_file: words/table2/ibm-mac.yaml}
  baseball-hockey: {words_file: words/table2/baseball-hockey.yaml}

methods:
  ge-fl: {associations: file, reference: schapire}
  entropy-regularization: {labelled: 100, entropy_weight: 0.05}  # as in figure2.yaml
  supervised: {trainer: logistic, labelled: 100}

views:
  - {mean_row: true}

claims:
  - text: People's words train a better model than entropy regularization on 100 documents
    short: 18 words beat semi-supervised training on 100 documents
    paper: +0.010 on average, from 100 words shown
    of: {method: ge-fl}
    against: {method: entropy-regularization}
    for_each: [dataset]
    at_least: 0
  - text: They train a better model than supervised training on 100 documents
    short: 18 words beat supervised training
    of: {method: ge-fl}
    against: {method: supervised}
    for_each: [dataset]
    at_least: 0
