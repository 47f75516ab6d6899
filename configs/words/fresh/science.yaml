# Model-written, to check the default recipe away from the tasks it was developed on.
sci.crypt: [cipher, wiretap]
sci.electronics: [transistor, solder]
sci.med: [illness, diet]
sci.space: [rocket, planet]
