# Model-written, after the default recipe was fixed.
talk.politics.guns: [rifle, militia]
talk.politics.mideast: [israeli, armenia]
talk.politics.misc: [senate, taxes]
