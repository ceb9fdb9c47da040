"""Configurations, and the launch files that run them."""
