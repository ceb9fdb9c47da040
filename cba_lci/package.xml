<?xml version="1.0"?>
<package format="3">
  <name>cba_lci</name>
  <version>0.1.0</version>
  <description>The Learning Control Interface: one control loop per robot, and its teacher.</description>
  <maintainer email="cba@example.org">The CBA project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>cba_learner</exec_depend>
  <exec_depend>cba_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
