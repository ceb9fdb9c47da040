# A robot whose controller listens on a TCP port, such as cba_robot_bridges/examples/controller.py.
tasks:
  avoid:
    features:
      - {name: front, unit: m}
      - {name: side, type: discrete, values: [left, right]}
      - {name: bumped, type: boolean}
    actions: [forward, turn_left, turn_right]
robots:
  - name: rover
    bridge: {type: tcp, host: 127.0.0.1, port: 9101}
