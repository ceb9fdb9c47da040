# What became of a change to a policy's store.

string error           # why nothing changed; empty on success
string message         # what changed
uint64 version         # the first model that reflects it
uint64 demonstrations  # how many are now in force
