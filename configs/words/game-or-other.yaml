# Model-written: one class of thucnews.yaml against the rest.
game: [游戏, 网游, 玩家, 公测]
other: []
