# An action to carry out, or a stop. Repeated until it has a result; a bridge stops an action
# whose command it no longer hears.

uint64 id        # unique, also across restarts; an action's id is its step's
bool stop        # interrupt what is running; the fields below are then unused
string action    # the action's name
float64 timeout  # seconds after which the action is stopped and has failed
uint64 after     # State.command when this was decided; it runs only if that is still the newest
float64 clock    # State.clock when this was decided; it does not run if that is long ago
