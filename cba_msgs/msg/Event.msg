# An entry of the event log.

float64 time    # seconds since the Unix epoch
string robot    # whom it concerns
string kind     # request, answer, withdrawal, refusal, mode and so on
uint64 step     # the step that it concerns, or 0
string details  # a JSON object
