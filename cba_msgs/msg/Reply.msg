# What became of a teacher's input.

bool ok           # false if it was refused
string message    # what happened, or why not
bool stored       # the store has the change on disk
bool carried_out  # the action was sent to the robot
Status status     # the robot afterwards
