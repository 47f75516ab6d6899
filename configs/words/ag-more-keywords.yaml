# Model-written, to check the default recipe away from the tasks it was developed on.
politics: [government, troops, killed]
sports: [victory, championship, cup]
business: [shares, earnings, oil]
technology: [web, microsoft, scientists]
