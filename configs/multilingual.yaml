title: Chinese headlines with a multilingual encoder
description: >
  The default encoder reads English only, so auto trains on words alone here. multilingual names
  sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 instead.
order: 7.5

settings: {split: none, measure: confidence, trainer: gefl-train}
datasets:
  thucnews: {words_file: words/thucnews.yaml}
methods:
  auto:
  multilingual: {encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
