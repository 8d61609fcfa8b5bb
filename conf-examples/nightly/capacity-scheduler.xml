<?xml version="1.0"?>
<configuration>
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>prod,analysts,default</value>
  </property>

  <!-- ACLs are inherited, so root lets nobody submit. -->
  <property>
    <name>yarn.scheduler.capacity.root.acl_submit_applications</name>
    <value> </value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.acl_administer_queue</name>
    <value>yarn ops</value>
  </property>

  <!-- Production: scheduled loads and streaming. -->
  <property>
    <name>yarn.scheduler.capacity.root.prod.capacity</name>
    <value>60</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.queues</name>
    <value>etl,stream</value>
  </property>

  <!-- The nightly loads. Airflow submits them all as one user. -->
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.capacity</name>
    <value>60</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.user-limit-factor</name>
    <value>1</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.acl_submit_applications</name>
    <value>airflow</value>
  </property>

  <!-- Streaming runs all the time. Its settings belong to another team. -->
  <property>
    <name>yarn.scheduler.capacity.root.prod.stream.capacity</name>
    <value>40</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.stream.acl_submit_applications</name>
    <value>flink</value>
  </property>

  <!-- Interactive queries, from every time zone. -->
  <property>
    <name>yarn.scheduler.capacity.root.analysts.capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analysts.maximum-capacity</name>
    <value>60</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analysts.user-limit-factor</name>
    <value>1</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analysts.ordering-policy</name>
    <value>fair</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analysts.acl_submit_applications</name>
    <value> analysts</value>
  </property>

  <!-- Everything else. -->
  <property>
    <name>yarn.scheduler.capacity.root.default.capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.maximum-capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.user-limit-factor</name>
    <value>3</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.acl_submit_applications</name>
    <value>*</value>
  </property>
</configuration>
