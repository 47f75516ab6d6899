title: Why is 20 Newsgroups above the paper?
description: >
  Table 1's protocol on 20 Newsgroups with each possible leak closed, one opened on purpose, and
  choices that the paper may have made otherwise.
order: 21
trials: 2

settings: {corpus: 20-newsgroups, frequency_threshold: 10, discard: halfway, words: 1000}

datasets:
  as in Table 1:
  no duplicates: {deduplicate: true}
  no quotes or signatures: {part: own-words, deduplicate: true}
  split by date: {corpus: 20news-bydate, split: published}
  Newsgroups header left in: {part: everything}
  threshold 100: {frequency_threshold: 100, discard: lift}
  count weighting: {weighting: count}
  count weighting and threshold 50: {weighting: count, frequency_threshold: 50, discard: lift}

methods:
  baseline-1: {trainer: vote}
  baseline-2: {trainer: ge-labelled-words-only}
  baseline-3: {trainer: logistic-on-votes}
  ge-fl:
