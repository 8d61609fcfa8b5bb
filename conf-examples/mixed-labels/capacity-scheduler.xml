<?xml version="1.0" encoding="UTF-8"?>
<!-- Mixed vectors with a node label. For each resource, amounts are served first, then percentages
     of what is left, then weights share the rest. -->
<configuration>
  <property>
    <name>yarn.scheduler.capacity.legacy-queue-mode.enabled</name>
    <value>false</value>
  </property>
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
    <value>default,etl,services</value>
  </property>

  <!-- Services have a fixed size, however the cluster grows. -->
  <property>
    <name>yarn.scheduler.capacity.root.services.capacity</name>
    <value>[memory=128Gi,vcores=32]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.services.maximum-capacity</name>
    <value>[memory=256Gi,vcores=64]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.services.accessible-node-labels</name>
    <value> </value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.etl.capacity</name>
    <value>[memory=60%,vcores=3w]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.accessible-node-labels.highmem.capacity</name>
    <value>75</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.queues</name>
    <value>nightly,backfill</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.nightly.capacity</name>
    <value>2w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.nightly.accessible-node-labels.highmem.capacity</name>
    <value>100</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.backfill.capacity</name>
    <value>1w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.backfill.accessible-node-labels</name>
    <value> </value>
  </property>

  <!-- The default queue takes whatever remains. -->
  <property>
    <name>yarn.scheduler.capacity.root.default.capacity</name>
    <value>1w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.accessible-node-labels.highmem.capacity</name>
    <value>1w</value>
  </property>
</configuration>
