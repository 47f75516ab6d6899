title: Do an audit's intervals hold the truth?
description: >
  Simulated audits. The default recipe is fitted once to each task, on words alone. Then 2,000 samples
  of 100 documents are labelled from the corpus's own labels, and audited as gefl audit does. Coverage
  is the share of the 95% intervals that hold the true value; chance moves it by about 0.005. A
  "5% share" is that of a class with 3% to 7% of the documents. "Sample alone" is Wilson's interval for
  the shares, which uses no model. The safe threshold is true if it reaches 90% accuracy. An audit that
  offers no threshold says nothing false, and counts as covered.
order: 30

settings: {split: none, measure: audit}
datasets:
  airline: {words_file: words/airline.yaml}
  banking77: {words_file: words/banking77.yaml}
  cfpb: {words_file: words/cfpb.yaml}
  dbpedia14: {words_file: words/dbpedia14.yaml}
  sst2: {words_file: words/sst2.yaml}
  stackoverflow: {words_file: words/stackoverflow.yaml}
  trec: {words_file: words/trec.yaml}
  tweet-emotion: {words_file: words/tweet-emotion.yaml}
  absa-multi: {words_file: words/absa-multi.yaml, multi_label: true}
  nlupp-multi: {words_file: words/nlupp-multi.yaml, multi_label: true}
  reuters10-multi: {words_file: words/reuters10-multi.yaml, multi_label: true}

methods:
  auto: {trainer: gefl-train, encoder: none}

views:
  - {name: coverage, title: Coverage, metric: coverage, rows: [dataset], columns: figure}
  - name: widths
    title: The mean width of an interval
    metric: width
    where: {figure: [accuracy, shares, sample alone]}
    rows: [dataset]
    columns: figure
    mean_row: true

claims:
  - text: Every kind of interval holds the truth in at least 93% of the audits, on every task
    of: {method: auto}
    for_each: [dataset, figure]
    metric: coverage
    at_least: 0.93
  - text: On every task, the shares' intervals are on average narrower than from the sample alone
    of: {figure: shares}
    against: {figure: sample alone}
    compare: ratio
    for_each: [dataset]
    metric: width
    at_most: 1
