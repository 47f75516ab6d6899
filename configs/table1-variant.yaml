extends: table1
title: "Table 1, other settings: an attempt at the paper's order on 20 Newsgroups"
description: >
  Table 1's splits with m = 20, the paper's count weighting and a prior variance of 0.1. We chose
  these settings with the paper's numbers in view: among four variants on one split, they gave the
  paper's order of the methods on 20 Newsgroups. Baseline 1 gives a tie to the class with most
  words, which we also chose with the paper's numbers in view.
order: 1.5

settings: {frequency_threshold: 20, weighting: count, variance: 0.1, ties: most-words}
methods: [baseline-1, baseline-2, baseline-3, ge-fl]

views: [{}]

claims:
  - text: On 20-newsgroups baseline 3 beats every other method
    short: Baseline 3 wins on 20-newsgroups
    paper: "+0.03"
    where: {dataset: 20-newsgroups}
    of: {method: baseline-3}
    against: {method: [baseline-1, baseline-2, ge-fl]}
    at_least: 0
  - text: GE-FL is within 3 points of the published accuracy
    short: GE-FL is within 3 points of the paper
    paper: Table 1
    of: {method: ge-fl}
    against: paper
    for_each: [dataset]
    at_least: -0.03
    at_most: 0.03
