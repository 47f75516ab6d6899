# Model-written keywords for the generated support tickets in tickets.csv.
account: [password, login, locked]
billing: [invoice, refund, charged]
delivery: [parcel, courier, tracking]
faults: [crashes, error, bug]
