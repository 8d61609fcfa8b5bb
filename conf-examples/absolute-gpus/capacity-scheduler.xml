<?xml version="1.0" encoding="UTF-8"?>
<!-- Absolute amounts with GPUs, which resource-types.xml declares. Memory is in MB unless it has a unit. -->
<configuration>
  <!-- Custom resources need the dominant calculator. -->
  <property>
    <name>yarn.scheduler.capacity.resource-calculator</name>
    <value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.user-limit-factor</name>
    <value>-1</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>default,ml</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.default.capacity</name>
    <value>[memory=512Gi,vcores=128,yarn.io/gpu=0]</value>
  </property>

  <!-- Below root, the children of an absolute queue are absolute too. -->
  <property>
    <name>yarn.scheduler.capacity.root.ml.capacity</name>
    <value>[memory=1536Gi,vcores=256,yarn.io/gpu=32]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.ml.queues</name>
    <value>training,serving</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.ml.training.capacity</name>
    <value>[memory=1024Gi,vcores=192,yarn.io/gpu=24]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.ml.serving.capacity</name>
    <value>[memory=512Gi,vcores=64,yarn.io/gpu=8]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.ml.serving.maximum-capacity</name>
    <value>[memory=768Gi,vcores=96,yarn.io/gpu=12]</value>
  </property>
</configuration>
