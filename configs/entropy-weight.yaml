title: Choosing entropy regularization's setting
description: >
  Figure 2's setting for entropy regularization comes from these two tasks, which Figure 2 does not
  use. Weight 0 is plain supervised training; uniform class shares add label regularization.
order: 22
trials: 5

settings:
  corpus: 20-newsgroups
  sweep:
    entropy_weight: [0, 0.05, 0.2, 0.5, 1, 2]
    class_shares: [unknown, uniform]
    labelled: [10, 30, 100]

datasets:
  autos-motorcycles: {classes: [rec.autos, rec.motorcycles]}
  graphics-x: {classes: [comp.graphics, comp.windows.x]}

methods: [entropy-regularization]

views:
  - {rows: [class_shares, entropy_weight], columns: labelled}
