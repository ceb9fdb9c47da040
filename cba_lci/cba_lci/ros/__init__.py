"""The ROS shell of the Learning Control Interface."""
