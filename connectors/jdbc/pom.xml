<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of 'splout connector add jdbc'. It has no parent, so that it works outside a checkout. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.splout</groupId>
  <artifactId>splout-connector-jdbc</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>JDBC inputs: the drivers of PostgreSQL and MariaDB</description>

  <!-- splout-hadoop is compiled and tested against the same two. -->
  <dependencies>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.15</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <version>3.5.11</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
