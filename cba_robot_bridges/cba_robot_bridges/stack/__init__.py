"""An existing ROS stack as a robot: its settings, features and recordings, without rclpy."""
