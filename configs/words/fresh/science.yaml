# Model-written, after the default recipe was fixed.
sci.crypt: [cipher, wiretap]
sci.electronics: [transistor, solder]
sci.med: [illness, diet]
sci.space: [rocket, planet]
