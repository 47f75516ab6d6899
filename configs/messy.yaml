title: Messy corpora
description: >
  3,000 documents of AG News, with one kind of mess at a time, in three draws. Only the real
  documents are scored. The footer holds the keyword "team", and the foreign text is Chinese
  headlines. auto is given the English encoder, since by default it would label those too.
order: 7.3

settings:
  split: none
  measure: messy
  sample: 3000
  sweep:
    stress:
      [clean, footer, footer-on-some, foreign-text, auto-replies, 600-copies, five-times, reversed,
       rare-class, absent-class]
    stress_draw: [0, 1, 2]
datasets:
  ag-news: {words_file: words/ag-keywords.yaml}

methods:
  words-only: {trainer: gefl-train, encoder: none}
  auto: {trainer: gefl-train, encoder: intfloat/e5-small-v2}

views:
  - {rows: [stress]}
  - name: foreign
    title: Share of the foreign documents with a confidence over 0.5
    metric: confident_foreign
    where: {stress: foreign-text}
    rows: [stress]
  - name: rarest
    title: Share of the labels that go to the rare or absent class
    metric: rarest_share
    where: {stress: [rare-class, absent-class]}
    rows: [stress, stress_draw]

claims:
  - text: A footer on some documents costs the real documents at most 2 points
    of: {stress: footer-on-some}
    against: {stress: clean}
    for_each: [method]
    at_least: -0.02
  - text: A story that is there 600 times costs the real documents at most 2 points
    of: {stress: 600-copies}
    against: {stress: clean}
    for_each: [method]
    at_least: -0.02
  - text: Foreign text costs the real documents at most 2 points
    of: {stress: foreign-text}
    against: {stress: clean}
    for_each: [method]
    at_least: -0.02
  - text: A class that is rare or absent gets at most 5% of the labels
    where: {stress: [rare-class, absent-class]}
    of: {}
    metric: rarest_share
    for_each: [method, stress]
    at_most: 0.05
