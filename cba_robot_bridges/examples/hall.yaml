# An ir-sim room that the robot has not seen.
world: {width: 6, height: 4, step_time: 0.1, collision_mode: stop}
robot:
  - kinematics: {name: diff}
    shape: {name: circle, radius: 0.11}
    state: [0.8, 0.8, 0.6]
    sensors:
      - {name: lidar2d, number: 180, angle_range: 6.248, range_min: 0.12, range_max: 3.5,
         noise: true, std: 0.01}
obstacle:
  - shape: {name: linestring, vertices: [[0, 0], [6, 0], [6, 4], [0, 4], [0, 0]]}
    state: [0, 0, 0]
  - {shape: {name: rectangle, length: 0.2, width: 1.8}, state: [3.0, 0.9, 0]}
  - {shape: {name: rectangle, length: 1.2, width: 0.5}, state: [4.5, 2.9, -0.6]}
  - {shape: {name: circle, radius: 0.45}, state: [1.6, 2.5, 0]}
  - {shape: {name: circle, radius: 0.08}, state: [2.0, 1.0, 0]}
  - {shape: {name: circle, radius: 0.2}, state: [4.8, 1.0, 0]}
  - shape: {name: polygon, vertices: [[2.6, 4.0], [3.0, 3.1], [3.5, 4.0]]}
    state: [0, 0, 0]
