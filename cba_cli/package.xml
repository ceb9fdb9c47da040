<?xml version="1.0"?>
<package format="3">
  <name>cba_cli</name>
  <version>0.1.0</version>
  <description>The cba command.</description>
  <maintainer email="cba@example.org">The CBA project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>cba_bringup</exec_depend>
  <exec_depend>cba_lci</exec_depend>
  <exec_depend>cba_learner</exec_depend>
  <exec_depend>cba_robot_bridges</exec_depend>
  <exec_depend>cba_rqt_gui</exec_depend>
  <exec_depend>cba_sim_driving</exec_depend>
  <exec_depend>cba_sim_teams</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
