# Model-written.
politics: [government, minister, election]
sports: [game, team, season]
business: [company, market, profit]
technology: [software, internet, computer]
