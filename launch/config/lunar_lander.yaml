# Gymnasium's LunarLander. Features and actions are in the environment's own order.
tasks:
  land:
    features:
      - x
      - y
      - x_speed
      - y_speed
      - tilt
      - tilt_speed
      - {name: left_leg, type: boolean}
      - {name: right_leg, type: boolean}
    actions:
      - {name: coast, key: Down}
      - {name: left_engine, key: Left}
      - {name: main_engine, key: Up}
      - {name: right_engine, key: Right}
robots:
  - name: lander
    when_unfamiliar: act  # A paused simulator that held still would do so for ever.
    bridge: {type: gymnasium, env: LunarLander-v3, rate: 10}
