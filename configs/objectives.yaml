title: Other objectives for the same labelled words
description: >
  GE-FL's KL divergence beside the objectives that MALLET also has: squared distance, ranges (0.05
  either side of a target, binding in one direction only) and posterior regularization. An oracle
  labels 100 words (200 for webkb) as in Table 1, with Schapire's distributions.
  Each is shown at three strengths, none of them chosen by its score.
order: 21
trials: 5

settings: {frequency_threshold: 10, discard: halfway, words: 100, reference: schapire}
datasets: {med-space: null, ibm-mac: null, baseball-hockey: null, webkb: {words: 200}}

methods:
  ge-fl:
  ge-squared: &strengths
    sweep: {strength: [0.1, 1, 10]}
  ge-ranges: *strengths
  posterior-regularization: *strengths

views:
  - {rows: [method, strength], columns: dataset}
