title: Semi-supervised EM
description: >
  Accuracy on the test split of 20news-bydate, with the settings of LingPipe's EM tutorial; the rest
  of the training split is unlabelled. EM from words starts from 138 model-written associations and
  no labelled document. Logistic regression reads tf-idf and sharpened labels. Annealed EM
  starts at temperature 2 and cools by a tenth each epoch, down to 1.
order: 8
trials: 5

settings: {split: published}
datasets: [20news-bydate]

methods:
  em: &curve
    sweep: {labelled_per_class: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512]}
  naive-bayes: *curve
  em-annealed:
    trainer: em
    temperature_start: 2
    temperature_rate: 0.9
    sweep: {labelled_per_class: [1, 4, 16]}
  em-logistic:
    <<: &logistic
      representation: tf-idf
      variance: 10
      trials: 4
      sweep: {labelled_per_class: [1, 4, 16, 64, 256]}
    trainer: em
    classifier: logistic
    temperature_start: 0.25
    temperature_end: 0.25
    epochs: 3
  logistic: *logistic
  em-from-words: {associations: file, words_file: words/ng20.yaml, trials: 1}  # nothing is random

paper:
  source: LingPipe's tutorial
  by: [method, labelled_per_class]
  values:
    naive-bayes:
      {1: .130, 2: .183, 4: .239, 8: .357, 16: .481, 32: .581, 64: .677, 128: .735, 256: .778, 512: .802}
    em:
      {1: .389, 2: .483, 4: .615, 8: .661, 16: .712, 32: .735, 64: .755, 128: .770, 256: .789, 512: .808}

views:
  - {kind: figure, x: labelled_per_class, x_label: labelled documents for each class, log_x: true}
  - {rows: [labelled_per_class], where: {method: [naive-bayes, em, em-annealed, logistic, em-logistic]}}
  - name: converged
    title: The share of runs that converged within their epochs (20, or 3 for logistic regression)
    metric: converged
    where: {method: [em, em-annealed, em-logistic]}
    rows: [labelled_per_class]

claims:
  - &agreement
    text: EM is within 3 points of LingPipe's accuracy
    short: EM is within 3 points of LingPipe's
    paper: 0.389 to 0.808
    of: {method: em}
    against: paper
    for_each: [labelled_per_class]
    at_least: -0.03
    at_most: 0.03
  - <<: *agreement
    text: Supervised naive Bayes is within 3 points of LingPipe's accuracy
    short: Naive Bayes is within 3 points of LingPipe's
    paper: 0.130 to 0.802
    of: {method: naive-bayes}
  - text: Unlabelled documents help most when labels are few (EM over naive Bayes)
    short: EM helps most with few labels
    paper: +0.26 at 1, +0.38 at 4
    where: {labelled_per_class: [1, 2, 4, 8]}
    of: {method: em}
    against: {method: naive-bayes}
    for_each: [labelled_per_class]
    at_least: 0.1
  - text: With many labels they add little
    short: EM adds little to many labels
    paper: "+0.006"
    where: {labelled_per_class: 512}
    of: {method: em}
    against: {method: naive-bayes}
    at_most: 0.03
  - text: The same loop improves logistic regression (mean over the curve)
    short: EM improves logistic regression
    paper: wished for
    of: {method: em-logistic}
    against: {method: logistic}
    at_least: 0
  - text: Annealing helps EM with few labels (mean over 1, 4 and 16 documents for each class)
    short: Annealing helps
    paper: useful
    where: {labelled_per_class: [1, 4, 16]}
    of: {method: em-annealed}
    against: {method: em}
    at_least: 0
