"""Robots at the other end of a TCP connection. Nothing here needs ROS."""
