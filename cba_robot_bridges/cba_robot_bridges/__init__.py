"""Bridges to TCP controllers, URBI, existing ROS stacks and Gymnasium."""
