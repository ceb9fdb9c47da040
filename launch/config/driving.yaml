# yaml-language-server: $schema=config.schema.json
# The simulated car, learning as in the first paper. Copy this file: its store lies beside it.
tasks:
  driving:
    features:
      - {name: lane, type: discrete, values: [0, 1, 2, 3, 4]}
      - {name: left_lane, unit: m}
      - {name: centre_lane, unit: m}
      - {name: right_lane, unit: m}
    actions:
      - {name: left, key: Left}
      - {name: forward, key: Up}
      - {name: right, key: Right}
robots:
  - name: car
    task: driving
    log: car.db
    classifier: gmm
    ask: {type: adjustable, statistic: mean}
    bridge: {type: driving, seed: 1}
