# All that a bridge knows of its robot. Sent on every change and four times a second, so the
# newest message is always enough. It carries the newest command's result, which therefore
# cannot overtake the state that follows it.

builtin_interfaces/Time stamp  # the bridge's ROS time, for recording; nothing depends on it
float64 clock                  # the bridge's steady clock in seconds; a command echoes it
bool connected                 # whether the bridge reaches the robot
string problem                 # why there is no state, if the bridge knows

uint64 reading     # counts the readings; 0 while there is none from after the last action
float64 age        # seconds since the bridge received that reading
Features features  # the reading

uint64 command  # the newest command's id; random before the first, so that a restart shows
string result   # that command's result: running, ok, failed, stopping or stopped
string message  # why it failed or was stopped
