# Model-written, after the default recipe was fixed.
alt.atheism: [atheist, evidence, argument]
soc.religion.christian: [church, prayer, scripture]
