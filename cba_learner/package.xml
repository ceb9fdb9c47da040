<?xml version="1.0"?>
<package format="3">
  <name>cba_learner</name>
  <version>0.1.0</version>
  <description>Policies that learn from demonstrations and know when to ask.</description>
  <maintainer email="cba@example.org">The CBA project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>cba_msgs</exec_depend>
  <exec_depend>python3-jsonschema</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-sklearn</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
