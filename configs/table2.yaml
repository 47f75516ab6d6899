title: "Table 2: words on which the annotators agree"
description: >
  The LDA words to which every annotator gave the same, correct class. Simulated annotators know
  every word's true distribution, so they agree on far more words than the paper's people did.
  The published words, which the paper's three annotators labelled, are beside ours.
order: 6
store_logs: false  # they are Figure 2's first trial

settings:
  simulated_annotators: annotators/simulated.yaml  # --set logs=FOLDER reads real logs instead
  split: study

datasets: [med-space, ibm-mac, baseball-hockey]
methods:
  agreement: {measure: agreement}

views:
  - kind: words
    published:
      med-space:
        sci.med: [blood, medicine, health]
        sci.space: [nasa, planet, universe]
      ibm-mac:
        comp.sys.ibm.pc.hardware: [hp, dos, ibm]
        comp.sys.mac.hardware: [apple, mac]
      baseball-hockey:
        rec.sport.baseball: [ball, braves, runs, hitter]
        rec.sport.hockey: [nhl, flyers, goal]
