# From Table 2 of Druck, Mann and McCallum (2007): the words that all three of their annotators
# labelled, and labelled correctly.
comp.sys.ibm.pc.hardware: [hp, dos, ibm]
comp.sys.mac.hardware: [apple, mac]
