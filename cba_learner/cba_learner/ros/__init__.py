"""The ROS shell of the learner, and what the other packages' shells share."""
