# From Table 2 of Druck, Mann and McCallum (2007): the words that all three of their annotators
# labelled, and labelled correctly.
rec.sport.baseball: [ball, braves, runs, hitter]
rec.sport.hockey: [nhl, flyers, goal]
