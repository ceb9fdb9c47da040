# All that one robot tells its teammates, on the topic /TEAM/shared. It is repeated at a fixed
# interval, so a lost message only delays news.

string robot   # the sender
uint64 run     # random at each start of the sender, so that a restart shows
float64 clock  # the sender's steady clock in seconds; shows a message that was held up

string[] names     # what it shares or can send
float64[] ages     # for each of names, seconds since it was sensed; 0 for a sent value that stands
Features features  # the values; one that is absent, or was not sent, is left out
