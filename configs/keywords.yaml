title: Classifying news, posts and pages from keywords
description: >
  Nine tasks, each fitted on all its documents without labels and scored on the same documents.
  ge-fl and auto are the models that gefl train saves, and words-only is auto with no encoder. The
  default recipe was developed on these tasks. The supervised ceiling learns from the labels of
  three quarters and is scored on the rest.
order: 8

settings: {split: none, measure: confidence}
datasets:
  ng20: &newsgroups {corpus: 20news-bydate, part: subject-and-body, words_file: words/ng20.yaml}
  ng17-names:
    <<: *newsgroups
    words_file: words/ng17-names.yaml
    classes:
      [alt.atheism, comp.graphics, comp.os.ms-windows.misc, comp.sys.ibm.pc.hardware,
       comp.sys.mac.hardware, comp.windows.x, rec.autos, rec.motorcycles, rec.sport.baseball,
       rec.sport.hockey, sci.crypt, sci.electronics, sci.med, sci.space, soc.religion.christian,
       talk.politics.guns, talk.politics.mideast]
  ng5-names:
    <<: *newsgroups
    words_file: words/ng5-names.yaml
    classes:
      computer: [comp]
      sports: [rec]
      science: [sci]
      politics: [talk.politics]
      religion: [alt.atheism, soc.religion.christian, talk.religion.misc]
  ibm-mac:
    <<: *newsgroups
    words_file: words/ibm-mac.yaml
    classes: [comp.sys.ibm.pc.hardware, comp.sys.mac.hardware]
  ag-names: {corpus: ag-news, words_file: words/ag-names.yaml}
  thucnews: {words_file: words/thucnews.yaml}
  webkb: {words_file: words/webkb.yaml}
  movie: {corpus: movie-reviews, words_file: words/movie.yaml}
  sms: {corpus: sms-spam, words_file: words/sms.yaml}

methods:
  voting: {trainer: vote, associations: file}
  ge-fl: {trainer: gefl-train, recipe: ge-fl}
  words-only: {trainer: gefl-train, encoder: none}
  auto: {trainer: gefl-train, recipe: auto}
  supervised:
    {trainer: logistic, labelled: all, representation: tf-idf, variance: 100, numbers: true,
     split: random}

views:
  - {mean_row: true}
  - {name: macro-f1, title: Macro-F1, metric: macro_f1, mean_row: true}
  - {name: calibration, title: Calibration error, metric: calibration_error, mean_row: true}
  - name: surest-50
    title: Accuracy on the most confident half
    metric: accuracy_surest_50
    mean_row: true

claims:
  - text: On no task is the default recipe over a point under plain GE-FL
    of: {method: auto}
    against: {method: ge-fl}
    for_each: [dataset]
    at_least: -0.01
  - text: Its more confident half is more accurate than the whole, on every task
    of: {method: auto}
    metric: surest_half_gain
    for_each: [dataset]
    at_least: 0.005
  - text: Its confidence is within 15 points of its accuracy on every task
    of: {method: auto}
    metric: calibration_error
    for_each: [dataset]
    at_most: 0.15
