# An AIBO with an URBI 1.x server learns to chase its ball. This was not tried on a robot.
tasks:
  chase:
    features:
      - {name: ball_x, optional: true}
      - {name: ball_y, optional: true}
      - {name: head_pan, unit: deg}
      - {name: ahead, unit: cm}
    actions:
      - {name: forward, key: Up}
      - {name: turn_left, key: Left}
      - {name: turn_right, key: Right}
      - {name: stay, key: Down}
robots:
  - name: aibo
    bridge:
      type: urbi
      host: 127.0.0.1  # Put the robot's address here.
      features:
        ball_x: {expression: ball.x, when: ball.visible}
        ball_y: {expression: ball.y, when: ball.visible}
        head_pan: headPan.val
        ahead: distance.val  # On other images: distanceNear, distanceFar or distanceChest.
      actions:
        forward: robot.walk(1000)
        turn_left: robot.turn(1000)
        turn_right: robot.turn(-1000)
        stay: wait(500)
