# yaml-language-server: $schema=config.schema.json
# Three TCP robots, on ports 9001 to 9003, that share one policy and talk to each other.
tasks:
  patrol:
    features:
      - {name: front, unit: m}
      - {name: docked, type: boolean, share: true}
      - {name: others_docked, from: {value: docked, combine: count}}
      - {name: called, from: {value: help, combine: any}}
      - {name: door_open, type: boolean, from: {topic: /door/open, message: std_msgs/Bool}}
    actions:
      - forward
      - dock
      - {name: call, send: {name: help, value: true, lasts: 10}}
robots:
  - name: rover
    count: 3
    policy: rovers
    bridge: {type: tcp, port: '{n+9000}'}
