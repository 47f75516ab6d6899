title: The default recipe, less one stage at a time
description: >
  The nine keyword tasks; webkb skewed 20:1; webkb with keyword lists of uneven length; and one
  class of thucnews against a catch-all.
order: 24

settings: {split: none, measure: confidence, trainer: auto-without}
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
  webkb-skewed: {corpus: webkb, words_file: words/webkb.yaml, stress: skewed}
  webkb-uneven-words: {corpus: webkb, words_file: words/webkb-uneven.yaml}
  game-or-other:
    corpus: thucnews
    words_file: words/game-or-other.yaml
    classes:
      game: [game]
      other: [finance, realty, stocks, education, science, society, politics, sports, entertainment]

methods:
  auto:
  no-latent-start: {without: latent_start}
  no-even-classes: {without: even_classes}
  no-self-training: {without: self_training}
  no-votes: {without: votes}
  no-discriminant: {without: discriminant}
  no-skew: {without: skew}
  no-catch-all-share: {without: catch_all_share}
  no-calibration: {without: calibration}

views:
  - where: &nine
      dataset: [ng20, ng17-names, ng5-names, ibm-mac, ag-names, thucnews, webkb, movie, sms]
    mean_row: true
  - {name: calibration, title: Calibration error, metric: calibration_error, where: *nine, mean_row: true}
  - {name: uneven, title: Uneven tasks, where: {dataset: [webkb-skewed, webkb-uneven-words, game-or-other]}}
