title: Classifying tickets, surveys and contracts from keywords
description: >
  Six tasks such as people have at work, four of them with a catch-all, and model-written keywords.
  Each is fitted on all its documents without labels and scored on the same documents. auto is the
  model that gefl train saves, and words-only is the same with no encoder. The default recipe's
  constants were chosen with these tasks in view.
order: 7.05

settings: {split: none, measure: confidence}
datasets:
  allsides: {words_file: words/allsides.yaml}
  clauses: {words_file: words/clauses.yaml}
  crisis: {words_file: words/crisis.yaml}
  github-issues: {words_file: words/github-issues.yaml}
  helpdesk: {words_file: words/helpdesk.yaml}
  patient-survey: {words_file: words/patient-survey.yaml}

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
