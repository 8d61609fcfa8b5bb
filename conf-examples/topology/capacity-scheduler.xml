<?xml version="1.0"?>
<!-- Two queues on two spines of two racks each. workload.json keeps its training jobs close together. -->
<configuration>
  <property>
    <name>yarn.scheduler.capacity.resource-calculator</name>
    <value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>training,etl</value>
  </property>

  <!-- Three quarters of the cluster; one user may also take what etl leaves idle. -->
  <property>
    <name>yarn.scheduler.capacity.root.training.capacity</name>
    <value>75</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.training.user-limit-factor</name>
    <value>2</value>
  </property>

  <!-- One quarter. user-limit-factor is 1 by default, so a single user never gets more. -->
  <property>
    <name>yarn.scheduler.capacity.root.etl.capacity</name>
    <value>25</value>
  </property>

  <!-- Lets a gang say "rack" for tier 1 and "spine" for tier 2. Hadoop ignores this key. -->
  <property>
    <name>capsched.topology.tier-names</name>
    <value>rack,spine</value>
  </property>
  <!-- A submission that names no queue goes to etl. -->
  <property>
    <name>yarn.scheduler.capacity.queue-mappings</name>
    <value>u:%user:root.etl</value>
  </property>
</configuration>
