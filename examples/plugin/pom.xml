<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hatchery</groupId>
    <artifactId>hatchery-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>hatchery-example-plugin</artifactId>
  <name>Hatchery example plugin</name>

  <dependencies>
    <dependency>
      <groupId>dev.hatchery</groupId>
      <artifactId>hatchery-engine</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.hatchery</groupId>
      <artifactId>hatchery-server</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- Keeps the plugin off the class path, so that the server has to load it from its jar. -->
          <classesDirectory>${project.build.testOutputDirectory}</classesDirectory>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
