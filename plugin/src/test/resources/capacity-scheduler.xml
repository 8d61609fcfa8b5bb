<?xml version="1.0"?>
<!-- Hides the file in Hadoop's test jar, whose keys would otherwise be laid over each test's own. -->
<configuration/>
