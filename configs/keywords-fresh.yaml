title: Keyword tasks that the default recipe was not developed on
description: >
  Other classes and other model-written keywords, on the same corpora. Each task is fitted on all its
  documents without labels and scored on them.
order: 26

settings: {split: none, measure: confidence}
datasets:
  science: &newsgroups
    corpus: 20news-bydate
    part: subject-and-body
    words_file: words/fresh/science.yaml
    classes: [sci.crypt, sci.electronics, sci.med, sci.space]
  politics:
    <<: *newsgroups
    words_file: words/fresh/politics.yaml
    classes: [talk.politics.guns, talk.politics.mideast, talk.politics.misc]
  pastimes:
    <<: *newsgroups
    words_file: words/fresh/pastimes.yaml
    classes: {vehicles: [rec.autos, rec.motorcycles], team-sports: [rec.sport], selling: [misc.forsale]}
  belief:
    <<: *newsgroups
    words_file: words/fresh/belief.yaml
    classes: [alt.atheism, soc.religion.christian]
  news: {corpus: ag-news, words_file: words/fresh/news.yaml}
  headlines: {corpus: thucnews, words_file: words/fresh/headlines.yaml}
  pages: {corpus: webkb, words_file: words/fresh/pages.yaml}
  reviews: {corpus: movie-reviews, words_file: words/fresh/reviews.yaml}
  messages: {corpus: sms-spam, words_file: words/fresh/messages.yaml}

methods:
  ge-fl: {trainer: gefl-train, recipe: ge-fl}
  auto: {trainer: gefl-train, recipe: auto}

views:
  - {mean_row: true}
  - {name: macro-f1, title: Macro-F1, metric: macro_f1, mean_row: true}
  - {name: calibration, title: Calibration error, metric: calibration_error, mean_row: true}

claims:
  - text: On no task is the default recipe over a point under plain GE-FL (accuracy)
    of: {method: auto}
    against: {method: ge-fl}
    for_each: [dataset]
    at_least: -0.01
  - text: On no task is the default recipe over a point under plain GE-FL (macro-F1)
    of: {method: auto}
    against: {method: ge-fl}
    for_each: [dataset]
    at_least: -0.01
    metric: macro_f1
