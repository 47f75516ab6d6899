title: Classifying from keywords
description: >
  Nine tasks, each fitted on all its documents without labels and scored on the same documents.
  ge-fl and auto are the models that gefl train saves. The default recipe was developed on these
  tasks. The supervised ceiling learns from the labels of three quarters and is scored on the rest.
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
  auto: {trainer: gefl-train, recipe: auto}
  supervised:
    {trainer: logistic, labelled: all, representation: tf-idf, variance: 100, numbers: true,
     split: random}

views:
  - {mean_row: true}
  - {name: macro-f1, title: Macro-F1, metric: macro_f1, mean_row: true}
  - {name: calibration, title: Calibration error, metric: calibration_error, mean_row: true}
  - name: surest-75
    title: Accuracy on the most confident 75%
    metric: accuracy_surest_75
    mean_row: true
  - name: surest-50
    title: Accuracy on the most confident 50%
    metric: accuracy_surest_50
    mean_row: true
  - name: surest-25
    title: Accuracy on the most confident 25%
    metric: accuracy_surest_25
    mean_row: true

claims:
  - text: The default recipe averages at least .85
    of: {method: auto}
    at_least: 0.85
  - text: It halves plain GE-FL's errors, which takes a mean of .87
    of: {method: auto}
    at_least: 0.87
  - text: On no task is it over a point under plain GE-FL (accuracy)
    of: {method: auto}
    against: {method: ge-fl}
    for_each: [dataset]
    at_least: -0.01
  - text: On no task is it over a point under plain GE-FL (macro-F1)
    of: {method: auto}
    against: {method: ge-fl}
    for_each: [dataset]
    at_least: -0.01
    metric: macro_f1
  - text: It reaches .81 on ng20
    of: {method: auto, dataset: ng20}
    at_least: 0.81
  - text: It reaches .87 on ng17-names
    of: {method: auto, dataset: ng17-names}
    at_least: 0.87
  - text: It reaches .85 on ng5-names
    paper: 0.816 (PIEClass, a fine-tuned transformer)
    of: {method: auto, dataset: ng5-names}
    at_least: 0.85
  - text: It reaches .89 on ibm-mac
    of: {method: auto, dataset: ibm-mac}
    at_least: 0.89
  - text: It reaches .85 on ag-names
    of: {method: auto, dataset: ag-names}
    at_least: 0.85
  - text: It reaches .77 on thucnews
    of: {method: auto, dataset: thucnews}
    at_least: 0.77
  - text: Its more confident half is more accurate than the whole, on every task
    of: {method: auto}
    metric: surest_half_gain
    for_each: [dataset]
    at_least: 0.01
  - text: Its confidence is within 10 points of its accuracy, on average
    of: {method: auto}
    metric: calibration_error
    at_most: 0.1
