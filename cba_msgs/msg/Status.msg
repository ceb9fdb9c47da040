# One robot as its teacher sees it. Latched; sent on every change and twice a second.

float64 clock  # the node's steady clock in seconds; orders statuses and replies
string mode    # off, manual, non_interactive, cba or autonomous
bool steered   # whether anyone has set a mode or stopped the robot since the node started
string phase   # disconnected, idle, holding, waiting, acting or stopping
string cause   # why the robot is disconnected or holds still

bool paused       # whether it takes no step alone for now
float64 interval  # the least seconds from one step to the next, if it is slowed down
string image      # the topic of a camera to show to the teacher, if the configuration names one

uint64 step        # the step that waits or runs, else 0
Features features  # the newest state while waiting or idle; the step's state while acting
Decision decision  # the policy's view of the step, with the reason for a request
string action      # the running action
float64 waited     # seconds for which the request has waited

uint64 last_step    # the newest step that was carried out, else 0
string last_action  # its action

uint64 steps             # steps carried out since the node started
uint64 autonomous_steps  # those of them that the policy decided
bool training            # whether the policy has yet to learn this robot's last demonstration
string shared_policy     # the name of its policy, unless that is the robot's own name
bool policy_alive        # whether the policy node is heard
PolicyStatus policy      # the newest word from it
