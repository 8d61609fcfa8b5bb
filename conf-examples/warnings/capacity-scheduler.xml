<?xml version="1.0" encoding="UTF-8"?>
<!-- Hadoop starts with this file and says nothing. Each branch has one of the six capacity warnings. -->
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
    <value>default,starved,overfull,capped,ambitious,idle,shrunk</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.capacity</name>
    <value>1w</value>
  </property>

  <!-- QUEUE_ZERO_RESOURCE: percentages are served before weights, and leave nothing. -->
  <property>
    <name>yarn.scheduler.capacity.root.starved.capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.starved.queues</name>
    <value>first,late</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.starved.first.capacity</name>
    <value>100</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.starved.late.capacity</name>
    <value>1w</value>
  </property>

  <!-- QUEUE_OVERUTILIZED: the percentages total 130, and the last sibling pays. -->
  <property>
    <name>yarn.scheduler.capacity.root.overfull.capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.overfull.queues</name>
    <value>one,two</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.overfull.one.capacity</name>
    <value>70</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.overfull.two.capacity</name>
    <value>60</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.overfull.two.maximum-am-resource-percent</name>
    <value>0.25</value>
  </property>

  <!-- QUEUE_EXCEEDS_MAX_RESOURCE: the guarantee is above the maximum. -->
  <property>
    <name>yarn.scheduler.capacity.root.capped.capacity</name>
    <value>20</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.capped.maximum-capacity</name>
    <value>10</value>
  </property>

  <!-- QUEUE_MAX_RESOURCE_EXCEEDS_PARENT: the maximum is more than the cluster has. -->
  <property>
    <name>yarn.scheduler.capacity.root.ambitious.capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.ambitious.maximum-capacity</name>
    <value>[memory=2048Gi,vcores=100%]</value>
  </property>

  <!-- BRANCH_UNDERUTILIZED: half of the branch is guaranteed to no child. -->
  <property>
    <name>yarn.scheduler.capacity.root.idle.capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.idle.queues</name>
    <value>half</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.idle.half.capacity</name>
    <value>50</value>
  </property>

  <!-- BRANCH_DOWNSCALED: the children ask for twice the memory that the branch has. -->
  <property>
    <name>yarn.scheduler.capacity.root.shrunk.capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.shrunk.queues</name>
    <value>big,small</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.shrunk.big.capacity</name>
    <value>[memory=192Gi,vcores=3w]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.shrunk.small.capacity</name>
    <value>[memory=64Gi,vcores=1w]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.shrunk.small.maximum-am-resource-percent</name>
    <value>0.25</value>
  </property>
</configuration>
