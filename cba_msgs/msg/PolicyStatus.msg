# Latched; sent on every change and once a second.

uint64 version         # the model that answers queries; grows with every change to the store
uint64 demonstrations  # how many are in force
string problem         # why the policy cannot learn, if so
string advice          # what the rule for asking wants the teacher to know, if anything
float64 error          # the rule's running estimate of the policy's error rate; NaN for none
