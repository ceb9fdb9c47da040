# The demonstrations that meet every criterion given. An empty or zero field is no criterion.

uint64[] numbers  # their numbers in the store
string action     # their action
string teacher    # who taught
string robot      # who was taught
string kind       # requested, corrective, batch or imported
float64 since     # not before this, in seconds since the Unix epoch
float64 until     # not after this
string edit       # the id of the edit that retracted them
