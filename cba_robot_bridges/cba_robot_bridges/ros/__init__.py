"""The parts that need rclpy."""
