title: Six further English tasks
description: >
  As for the tasks from work. The default recipe's constants were chosen with all but clinc150
  in view.
order: 7.06

settings: {split: none, measure: confidence}
datasets:
  clinc10: {words_file: words/clinc10.yaml}
  clinc150: {words_file: words/clinc150.yaml}
  medical: {words_file: words/medical.yaml}
  phrasebank: {words_file: words/phrasebank.yaml}
  reviews: {words_file: words/reviews.yaml}
  snippets: {words_file: words/snippets.yaml}

methods:
  ge-fl: {trainer: gefl-train, recipe: ge-fl}
  words-only: {trainer: gefl-train, encoder: none}
  auto: {trainer: gefl-train}

views:
  - {mean_row: true}
  - {name: macro-f1, title: Macro-F1, metric: macro_f1, mean_row: true}
  - {name: calibration, title: Calibration error, metric: calibration_error, mean_row: true}

claims:
  - text: The default recipe's calibration error is at most 0.1 on average
    of: {method: auto}
    metric: calibration_error
    at_most: 0.1
