# Model-written, after the default recipe was fixed.
vehicles: [engine, driving, road]
team-sports: [score, league, players]
selling: [sale, obo, brand new]
