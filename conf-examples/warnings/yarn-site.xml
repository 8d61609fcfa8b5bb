<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- Also set in capacity-scheduler.xml. Here it holds wherever the ResourceManager finds that file. -->
  <property>
    <name>yarn.scheduler.capacity.legacy-queue-mode.enabled</name>
    <value>false</value>
  </property>
</configuration>
