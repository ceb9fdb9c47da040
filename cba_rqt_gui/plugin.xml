<library path=".">
  <class name="Teaching" type="cba_rqt_gui.plugin.TeachingPlugin" base_class_type="rqt_gui_py::Plugin">
    <description>Teach robots by demonstration.</description>
    <qtgui>
      <group>
        <label>Robot Tools</label>
        <icon type="theme">folder</icon>
        <statustip>Plugins related to robot tools.</statustip>
      </group>
      <label>Teach by Demonstration</label>
      <icon type="theme">input-gaming</icon>
      <statustip>Answer the requests of robots that learn by Confidence-Based Autonomy.</statustip>
    </qtgui>
  </class>
</library>
