<?xml version="1.0" encoding="UTF-8"?>
<!-- It has no parent, because Spark needs its own versions of Hadoop, Jackson and Parquet. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.splout</groupId>
  <artifactId>splout-test-spark</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>Lists the jars of the Spark that writes and reads the slow tests' tables.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>3.5.10</version>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_2.12</artifactId>
      <version>3.3.2</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
      <version>1.12.0</version>
    </dependency>
  </dependencies>
</project>
