<?xml version="1.0" encoding="UTF-8"?>
<!-- The same as driving.yaml. -->
<cba>
  <tasks>
    <task name="driving">
      <features>
        <feature name="lane" type="discrete">
          <values>
            <value>0</value><value>1</value><value>2</value><value>3</value><value>4</value>
          </values>
        </feature>
        <feature name="left_lane" unit="m"/>
        <feature name="centre_lane" unit="m"/>
        <feature name="right_lane" unit="m"/>
      </features>
      <actions>
        <action name="left" key="Left"/>
        <action name="forward" key="Up"/>
        <action name="right" key="Right"/>
      </actions>
    </task>
  </tasks>
  <robots>
    <robot name="car" task="driving" log="car.db" classifier="gmm">
      <ask type="adjustable" statistic="mean"/>
      <bridge type="driving" seed="1"/>
    </robot>
  </robots>
</cba>
