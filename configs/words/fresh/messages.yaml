# Model-written, after the default recipe was fixed.
ham: [ok, going, dinner, tomorrow]
spam: [win, cash, reply, mobile]
