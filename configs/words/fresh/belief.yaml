# Model-written, to check the default recipe away from the tasks it was developed on.
alt.atheism: [atheist, evidence, argument]
soc.religion.christian: [church, prayer, scripture]
