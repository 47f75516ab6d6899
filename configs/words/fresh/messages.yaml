# Model-written, to check the default recipe away from the tasks it was developed on.
ham: [ok, going, dinner, tomorrow]
spam: [win, cash, reply, mobile]
