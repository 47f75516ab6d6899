title: The default recipe, less one stage at a time
description: >
  Nine tasks, and one class of Chinese headlines against a catch-all.
  Each is fitted without labels and scored on the same documents.
order: 24

settings: {split: none, measure: confidence, trainer: auto-without}
datasets:
  airline: {words_file: words/airline.yaml}
  banking77: {words_file: words/banking77.yaml}
  cfpb: {words_file: words/cfpb.yaml}
  trec: {words_file: words/trec.yaml}
  tweet-emotion: {words_file: words/tweet-emotion.yaml}
  crisis: {words_file: words/crisis.yaml}
  sms: {corpus: sms-spam, words_file: words/sms.yaml}
  ag-names: {corpus: ag-news, words_file: words/ag-names.yaml}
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
  no-names: {without: names}
  no-self-training: {without: self_training}
  no-votes: {without: votes}
  no-discriminant: {without: discriminant}
  no-neighbours: {without: neighbours}
  no-skew: {without: skew}
  no-catch-all-share: {without: catch_all_share}
  no-calibration: {without: calibration}

views:
  - {rows: [dataset], mean_row: true}
  - name: calibration
    title: Calibration error
    metric: calibration_error
    where: {method: [auto, no-calibration]}
    mean_row: true
