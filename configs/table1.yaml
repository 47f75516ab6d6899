title: "Table 1: methods that use feature-class associations"
description: >
  Held-out accuracy on random 75/25 splits. An oracle that sees the training split picks and labels
  100 words (200 for webkb, 1,000 for 20-newsgroups). Baseline 1 counts the words' votes; baseline 2
  is GE with weights for the labelled words alone; baseline 3 is logistic regression on the votes.
order: 1
trials: 10

settings:
  features: oracle
  associations: oracle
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

paper:
  values:
    med-space: {baseline-1: 0.87, baseline-2: 0.82, baseline-3: 0.84, ge-fl: 0.97}
    ibm-mac: {baseline-1: 0.86, baseline-2: 0.84, baseline-3: 0.82, ge-fl: 0.86}
    financial-healthcare: {baseline-1: 0.87, baseline-2: 0.83, baseline-3: 0.86, ge-fl: 0.91}
    baseball-hockey: {baseline-1: 0.90, baseline-2: 0.82, baseline-3: 0.89, ge-fl: 0.95}
    webkb: {baseline-1: 0.70, baseline-2: 0.76, baseline-3: 0.73, ge-fl: 0.78}
    20-newsgroups: {baseline-1: 0.54, baseline-2: 0.50, baseline-3: 0.57, ge-fl: 0.54}

claims:
  - text: GE-FL is no more than 3 points under the published accuracy
    paper: Table 1
    of: {method: ge-fl}
    against: paper
    for_each: [dataset]
    at_least: -0.03
  - text: GE-FL is at least as good as the best baseline, 20-newsgroups aside
    paper: 0 to +0.10
    where: {dataset: [med-space, ibm-mac, baseball-hockey, webkb]}
    of: {method: ge-fl}
    against: {method: &baselines [baseline-1, baseline-2, baseline-3]}
    for_each: [dataset]
    at_least: 0
  - text: GE-FL beats the best baseline on financial-healthcare
    paper: "+0.04"
    where: {dataset: financial-healthcare}
    of: {method: ge-fl}
    against: {method: *baselines}
    at_least: 0
  - text: On 20-newsgroups a baseline beats GE-FL
    paper: "-0.03"
    where: {dataset: 20-newsgroups}
    of: {method: ge-fl}
    against: {method: *baselines}
    at_most: 0
  - text: Learning weights for unlabelled words helps (GE-FL over baseline 2)
    paper: +0.02 to +0.15
    of: {method: ge-fl}
    against: {method: baseline-2}
    for_each: [dataset]
    at_least: 0
