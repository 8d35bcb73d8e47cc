<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.splout</groupId>
    <artifactId>splout</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>splout-core</artifactId>
  <description>What both sides share: schemas, keys, the manifest, settings and the Java client.</description>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
