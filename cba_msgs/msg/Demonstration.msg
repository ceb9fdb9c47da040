# The right action for a state.

string id            # made by the client; a retry with the same id is stored once
Features features    # the state
string[] unrecorded  # features of which nothing is known, not even that they were absent
string action        # the right action
string kind          # requested, corrective, batch or imported
string robot         # who was taught
string teacher       # who taught
uint64 step          # replaces earlier demonstrations of this step of this robot; 0 for none
string proposed      # the action that the policy had proposed, if any
