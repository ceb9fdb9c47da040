# A TurtleBot-style robot learns to avoid obstacles from /scan and /odom.
tasks:
  avoid:
    features:
      - {name: front, unit: m}
      - {name: left, unit: m}
      - {name: right, unit: m}
      - {name: speed, unit: m/s}
      - last_action
    actions:
      - {name: forward, key: Up, only_if: front > 0.3}
      - {name: turn_left, key: Left}
      - {name: turn_right, key: Right}
robots:
  - name: turtlebot
    bridge:
      type: ros
      cmd_vel: {topic: /cmd_vel, type: TwistStamped}
      features:
        front: {topic: /scan, sector: [-0.8, 0.8], cap: 1.5}
        left: {topic: /scan, sector: [0.3, 0.9], reduce: mean, cap: 1.5}
        right: {topic: /scan, sector: [-0.9, -0.3], reduce: mean, cap: 1.5}
        speed: {topic: /odom, type: nav_msgs/msg/Odometry, field: twist.twist.linear.x}
      actions:
        forward: {velocity: {x: 0.2}, duration: 0.4}
        turn_left: {velocity: {yaw: 1.0}, duration: 0.4}
        turn_right: {velocity: {yaw: -1.0}, duration: 0.4}
