title: "Table 1: methods that use feature-class associations"
description: >
  Held-out accuracy on random 75/25 splits. An oracle that sees the training split labels the 100
  purest words (200 for webkb, 1,000 for 20-newsgroups) of those in more than m = 10 documents.
  Baseline 1 counts the words' votes; baseline 2 is GE with weights for the labelled words alone;
  baseline 3 is logistic regression on the votes. The paper gives no m. We chose it with the paper's
  numbers in view, so the second table shows the alternative.
order: 1
trials: 10

settings:
  features: oracle
  frequency_threshold: 10
  associations: oracle
  discard: halfway
  reference: voted
  words: 100

datasets:
  med-space:
  ibm-mac:
  financial-healthcare:
  baseball-hockey:
  webkb: {words: 200}
  20-newsgroups: {words: 1000}

methods:
  baseline-1: {trainer: vote}
  baseline-2: {trainer: ge-labelled-words-only}
  baseline-3: {trainer: logistic-on-votes}
  ge-fl: {trainer: ge-fl}
  ge-fl-m20: {trainer: ge-fl, frequency_threshold: 20}

paper:
  values:
    med-space: {baseline-1: 0.87, baseline-2: 0.82, baseline-3: 0.84, ge-fl: 0.97}
    ibm-mac: {baseline-1: 0.86, baseline-2: 0.84, baseline-3: 0.82, ge-fl: 0.86}
    financial-healthcare: {baseline-1: 0.87, baseline-2: 0.83, baseline-3: 0.86, ge-fl: 0.91}
    baseball-hockey: {baseline-1: 0.90, baseline-2: 0.82, baseline-3: 0.89, ge-fl: 0.95}
    webkb: {baseline-1: 0.70, baseline-2: 0.76, baseline-3: 0.73, ge-fl: 0.78}
    20-newsgroups: {baseline-1: 0.54, baseline-2: 0.50, baseline-3: 0.57, ge-fl: 0.54}

views:
  - where: {method: [baseline-1, baseline-2, baseline-3, ge-fl]}
  - {name: threshold, title: GE-FL with m = 10 and with m = 20, where: {method: [ge-fl, ge-fl-m20]}}

claims:
  - &agreement
    text: GE-FL is within 3 points of the published accuracy
    short: GE-FL is within 3 points of the paper
    paper: Table 1
    of: {method: ge-fl}
    against: paper
    for_each: [dataset]
    at_least: -0.03
    at_most: 0.03
  - <<: *agreement
    text: Each baseline is within 3 points of the published accuracy
    short: The baselines are within 3 points of the paper
    where: {method: &baselines [baseline-1, baseline-2, baseline-3]}
    of: {}
    for_each: [method, dataset]
  - text: GE-FL is at least as good as the best baseline, 20-newsgroups aside
    short: GE-FL beats the baselines, 20-newsgroups aside
    paper: 0 to +0.10
    where: {dataset: [med-space, ibm-mac, financial-healthcare, baseball-hockey, webkb]}
    of: {method: ge-fl}
    against: {method: *baselines}
    for_each: [dataset]
    at_least: 0
  - text: On 20-newsgroups a baseline beats GE-FL
    short: A baseline wins on 20-newsgroups
    paper: "-0.03"
    where: {dataset: 20-newsgroups}
    of: {method: ge-fl}
    against: {method: *baselines}
    at_most: 0
  - text: Learning weights for unlabelled words helps (GE-FL over baseline 2)
    short: Unlabelled words help
    paper: +0.02 to +0.15
    of: {method: ge-fl}
    against: {method: baseline-2}
    for_each: [dataset]
    at_least: 0
