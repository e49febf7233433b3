<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hatchery</groupId>
    <artifactId>hatchery-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>hatchery-browser-tests</artifactId>
  <name>Hatchery browser tests</name>

  <!-- Tests only: there is nothing to package. -->
  <properties>
    <jar.skipIfEmpty>true</jar.skipIfEmpty>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hatchery</groupId>
      <artifactId>hatchery-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.hatchery</groupId>
      <artifactId>hatchery-examples</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <version>1.64.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
