# Model-written, to check the default recipe away from the tasks it was developed on.
vehicles: [engine, driving, road]
team-sports: [score, league, players]
selling: [sale, obo, brand new]
