<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hatchery</groupId>
    <artifactId>hatchery-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>hatchery-examples</artifactId>
  <name>Hatchery examples</name>

  <dependencies>
    <dependency>
      <groupId>dev.hatchery</groupId>
      <artifactId>hatchery-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.hatchery</groupId>
      <artifactId>hatchery-server</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
