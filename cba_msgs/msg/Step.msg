# A step that was carried out, and can be corrected for a while.

uint64 id          # unique, also across restarts
float64 time       # seconds since the Unix epoch
Features features  # the state
string action      # what was carried out
bool autonomous    # whether the policy chose it
