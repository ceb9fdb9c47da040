# What a policy makes of a state.

string action       # the best action that is allowed; empty while there is none
float64 confidence  # that action's score
string reason       # why the robot should ask; empty if it need not
float64[] scores    # one for each action in task order, on the classifier's scale; NaN if untaught
float64 threshold   # the confidence that the rule for asking wants exceeded; NaN if it has none
bool unfamiliar     # so unlike anything taught that even an autonomous robot holds
