title: Classifying texts in eight other languages
description: >
  Arabic, French, Italian, Japanese, Russian, Thai, Turkish and Vietnamese tasks, with model-written
  keywords. Each is fitted on all its documents without labels and scored on the same documents.
  auto detects the language, and so uses the multilingual encoder. words-only has no encoder.
order: 7.5

settings: {split: none, measure: confidence, trainer: gefl-train}
datasets:
  ar-news: {words_file: words/ar-news.yaml}
  fr-news: {words_file: words/fr-news.yaml}
  it-clauses: {words_file: words/it-clauses.yaml}
  ja-survey: {words_file: words/ja-survey.yaml}
  ru-topics: {words_file: words/ru-topics.yaml}
  th-sentiment: {words_file: words/th-sentiment.yaml}
  tr-news: {words_file: words/tr-news.yaml}
  vi-feedback: {words_file: words/vi-feedback.yaml}

methods:
  ge-fl: {recipe: ge-fl}
  words-only: {encoder: none}
  auto:

views:
  - {mean_row: true}
  - {name: calibration, title: Calibration error, metric: calibration_error, mean_row: true}
