# Model-written, to check the default recipe away from the tasks it was developed on.
neg: [dull, mess, ridiculous, lame]
pos: [outstanding, memorable, superb, hilarious]
