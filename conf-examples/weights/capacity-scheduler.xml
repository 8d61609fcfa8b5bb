<?xml version="1.0" encoding="UTF-8"?>
<!-- Weights: only the ratio between siblings matters, so adding a queue changes no other key. -->
<configuration>
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>default,research,etl</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.user-limit-factor</name>
    <value>-1</value>
  </property>

  <!-- One sixth, two sixths and three sixths. -->
  <property>
    <name>yarn.scheduler.capacity.root.default.capacity</name>
    <value>1w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.research.capacity</name>
    <value>2w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.capacity</name>
    <value>3w</value>
  </property>

  <!-- Researchers share their queue evenly. -->
  <property>
    <name>yarn.scheduler.capacity.root.research.ordering-policy</name>
    <value>fair</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.research.minimum-user-limit-percent</name>
    <value>25</value>
  </property>
</configuration>
