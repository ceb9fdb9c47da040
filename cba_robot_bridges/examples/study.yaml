# The ir-sim room in which the robot is taught.
world: {width: 4, height: 4, step_time: 0.1, collision_mode: stop}
robot:
  - kinematics: {name: diff}
    shape: {name: circle, radius: 0.11}
    state: [0.8, 0.8, 0.6]
    sensors:
      - {name: lidar2d, number: 180, angle_range: 6.248, range_min: 0.12, range_max: 3.5,
         noise: true, std: 0.01}
obstacle:
  - shape: {name: linestring, vertices: [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]]}
    state: [0, 0, 0]
  - {shape: {name: circle, radius: 0.3}, state: [2.0, 2.0, 0]}
  - {shape: {name: circle, radius: 0.15}, state: [3.1, 0.9, 0]}
  - {shape: {name: rectangle, length: 0.8, width: 0.4}, state: [0.9, 3.0, 0.3]}
  - {shape: {name: rectangle, length: 0.4, width: 0.9}, state: [3.3, 3.1, 0]}
  - {shape: {name: rectangle, length: 0.1, width: 0.9}, state: [2.0, 0.45, 0]}
  - {shape: {name: rectangle, length: 0.9, width: 0.1}, state: [0.45, 1.8, 0]}
  - {shape: {name: rectangle, length: 0.9, width: 0.1}, state: [3.55, 1.9, 0]}
  - {shape: {name: rectangle, length: 0.1, width: 0.8}, state: [2.1, 3.6, 0]}
