<?xml version="1.0"?>
<package format="3">
  <name>cba_sim_teams</name>
  <version>0.1.0</version>
  <description>Three simulated team tasks, whose robots are TCP controllers.</description>
  <maintainer email="cba@example.org">The CBA project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>cba_lci</exec_depend>
  <exec_depend>cba_learner</exec_depend>
  <exec_depend>cba_msgs</exec_depend>
  <exec_depend>cba_robot_bridges</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
