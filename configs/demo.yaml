title: Table 1's pipeline on generated tickets
description: >
  The embedded example: support tickets generated from model-written templates. It shows that the
  pipeline runs; its numbers say nothing about real text.
trials: 3

settings: {features: oracle, frequency_threshold: 5, associations: oracle, words: 20, reference: voted}
datasets: [generated-tickets]
methods:
  baseline-1: {trainer: vote}
  baseline-2: {trainer: ge-labelled-words-only}
  baseline-3: {trainer: logistic-on-votes}
  ge-fl: {trainer: ge-fl}
