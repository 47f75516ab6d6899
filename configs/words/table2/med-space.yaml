# From Table 2 of Druck, Mann and McCallum (2007): the words that all three of their annotators
# labelled, and labelled correctly.
sci.med: [blood, medicine, health]
sci.space: [nasa, planet, universe]
