title: "Figure 1: choosing words and estimating their distributions"
description: >
  GE-FL's held-out accuracy for oracle and LDA candidates, with each way to estimate reference
  distributions. The first figure has the paper's oracle, which takes the purest words. The second
  has ours, which takes each class's purest words in turn. LDA is fitted anew to each trial's
  training documents. The oracle labels a candidate whose best class is at least halfway from
  uniform to certain, and discards the rest. The third figure charges for those discards. We chose
  that bar with the paper's numbers in view, so a table shows the more lenient one beside it.
  Oracle and information-gain candidates read the hidden labels; LDA and frequency ones do not.
order: 2
trials: 5

settings: {trainer: ge-fl, associations: oracle, frequency_threshold: 10, discard: halfway}

datasets:
  med-space:
  ibm-mac:
  financial-healthcare:
  baseball-hockey:
  webkb:
  20-newsgroups: {trials: 3}

methods:
  ge-fl:
    sweep:
      features: [oracle, oracle-by-class, lda]
      reference: [oracle, schapire, voted]
      words_per_class: [2, 5, 15, 50, 150]
  ge-fl-by-words-shown:
    reference: schapire
    sweep:
      features: [information-gain, lda, frequency]
      shown: &shown [10, 30, 100, 300]
  # The paper's baseline can draw stop words, so they must have columns.
  with-stop-words:
    reference: schapire
    stop_list: false
    sweep: {features: [random-by-frequency], shown: *shown}
  lenient:
    reference: schapire
    discard: lift
    sweep: {features: [lda, frequency], shown: [100]}
  lenient-with-stop-words:
    reference: schapire
    discard: lift
    stop_list: false
    sweep: {features: [random-by-frequency], shown: [100]}

views:
  - &figure
    kind: figure
    where: {method: ge-fl, features: [oracle, lda]}
    x: words_per_class
    x_label: labelled words for each class
    log_x: true
    colour: reference
    dashes: features
    bands: false
  - <<: *figure
    name: by-class
    title: The same, with an oracle that serves each class in turn
    where: {method: ge-fl, features: [oracle-by-class, lda]}
  - kind: figure
    name: words-shown
    title: Candidates against the words shown, with Schapire distributions
    where: &by-words-shown {method: [ge-fl-by-words-shown, with-stop-words]}
    x: shown
    x_label: words shown, labelled or discarded
    log_x: true
    colour: features
  - name: fifty-words
    title: With 50 times as many labelled words as classes
    where: {words_per_class: 50}
    rows: [dataset, features]
    columns: reference
  - name: lenient
    title: After 100 words shown to an oracle that keeps any word over 1.2 times uniform
    where: &lenient {method: [lenient, lenient-with-stop-words]}
    rows: [dataset]
    columns: features

claims:
  - &oracles
    text: The paper's oracle features with oracle distributions beat LDA features with either heuristic (mean over the curve)
    short: The paper's oracles beat the heuristics
    paper: clearly better
    where: {method: ge-fl}
    of: {features: oracle, reference: oracle}
    against: {features: lda, reference: [voted, schapire]}
    for_each: [dataset]
    at_least: 0
  - <<: *oracles
    text: The same, with an oracle that serves each class in turn
    short: An oracle that serves each class beats the heuristics
    of: {features: oracle-by-class, reference: oracle}
  - &frequency
    text: LDA features beat words drawn at random by frequency, as in section 4.1 (mean over the curve of words shown)
    short: LDA words beat words drawn by frequency
    paper: much better
    where: *by-words-shown
    of: {features: lda}
    against: {features: random-by-frequency}
    for_each: [dataset]
    at_least: 0.01
  - <<: *frequency
    text: The same, after 100 words shown to the lenient oracle
    short: LDA words beat words drawn by frequency under the lenient oracle
    where: *lenient
  - <<: *frequency
    text: LDA features beat the most frequent words that are not stop words, a harder baseline of our own
    short: LDA words beat the most frequent content words
    paper: ""
    against: {features: frequency}
  - text: The heuristics still train accurate models (50 LDA words a class with Schapire distributions, beside both of the paper's oracles)
    short: The heuristics stay within 5 points
    paper: accurate
    where: {words_per_class: 50}
    of: {features: lda, reference: schapire}
    against: {features: oracle, reference: oracle}
    for_each: [dataset]
    at_least: -0.05
  - &few
    text: A small number of associations is near the best (5 LDA words a class beside any other number, Schapire distributions)
    short: 5 words a class are nearly the best
    paper: near best
    where: {method: ge-fl, features: lda, reference: schapire}
    of: {words_per_class: 5}
    against: {words_per_class: [2, 15, 50, 150]}
    for_each: [dataset]
    at_least: -0.03
  - <<: *few
    text: The same, with 15 words a class
    short: 15 words a class are nearly the best
    of: {words_per_class: 15}
    against: {words_per_class: [2, 5, 50, 150]}
