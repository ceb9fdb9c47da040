<?xml version="1.0"?>
<package format="3">
  <name>cba_bringup</name>
  <version>0.1.0</version>
  <description>Configurations, and the launch files that run them.</description>
  <maintainer email="cba@example.org">The CBA project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>cba_lci</exec_depend>
  <exec_depend>cba_learner</exec_depend>
  <exec_depend>cba_robot_bridges</exec_depend>
  <exec_depend>cba_rqt_gui</exec_depend>
  <exec_depend>cba_sim_driving</exec_depend>
  <exec_depend>cba_sim_teams</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-defusedxml</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <test_depend>python3-jsonschema</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
