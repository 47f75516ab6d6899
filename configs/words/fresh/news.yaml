# Model-written, after the default recipe was fixed.
politics: [government, troops, killed]
sports: [victory, championship, cup]
business: [shares, earnings, oil]
technology: [web, microsoft, scientists]
