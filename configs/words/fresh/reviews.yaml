# Model-written, after the default recipe was fixed.
neg: [dull, mess, ridiculous, lame]
pos: [outstanding, memorable, superb, hilarious]
