# Model-written, to check the default recipe away from the tasks it was developed on.
talk.politics.guns: [rifle, militia]
talk.politics.mideast: [israeli, armenia]
talk.politics.misc: [senate, taxes]
