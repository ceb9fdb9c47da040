# Who gives an input to a robot. Every field may be left empty.

string id       # made by the client; a retry with the same id gets the first reply
string teacher  # the teacher's name
float64 clock   # the newest Status.clock seen; a call from long ago or before a stop moves nothing
