<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: its managed versions would be forced on whoever imports this. -->
  <groupId>io.cdckit</groupId>
  <artifactId>cdc-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <description>The versions of CDC Kit's libraries, and of the connector that they use</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.cdckit</groupId>
        <artifactId>cdc-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.cdckit</groupId>
        <artifactId>cdc-deserializers</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.cdckit</groupId>
        <artifactId>cdc-deserializers-relocated</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.cdckit</groupId>
        <artifactId>cdc-sinks</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.cdckit</groupId>
        <artifactId>cdc-source</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.cdckit</groupId>
        <artifactId>cdc-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <!-- A job that names the connector itself gets it as cdc-deserializers does. -->
        <groupId>org.apache.flink</groupId>
        <artifactId>flink-connector-mysql-cdc</artifactId>
        <version>3.6.0-2.2</version>
        <exclusions>
          <exclusion>
            <groupId>io.debezium</groupId>
            <artifactId>debezium-embedded</artifactId>
          </exclusion>
          <exclusion>
            <groupId>org.apache.flink</groupId>
            <artifactId>flink-cdc-runtime</artifactId>
          </exclusion>
          <exclusion>
            <groupId>org.apache.flink</groupId>
            <artifactId>flink-cdc-flink2-compat</artifactId>
          </exclusion>
          <exclusion>
            <groupId>org.apache.flink</groupId>
            <artifactId>flink-shaded-guava</artifactId>
          </exclusion>
          <exclusion>
            <groupId>mysql</groupId>
            <artifactId>mysql-connector-java</artifactId>
          </exclusion>
          <exclusion>
            <groupId>com.fasterxml.jackson.core</groupId>
            <artifactId>*</artifactId>
          </exclusion>
          <exclusion>
            <groupId>com.fasterxml.jackson.datatype</groupId>
            <artifactId>*</artifactId>
          </exclusion>
          <exclusion>
            <groupId>com.github.luben</groupId>
            <artifactId>zstd-jni</artifactId>
          </exclusion>
          <exclusion>
            <groupId>com.google.guava</groupId>
            <artifactId>guava</artifactId>
          </exclusion>
          <exclusion>
            <groupId>org.apache.commons</groupId>
            <artifactId>commons-lang3</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- So that spotless:apply can be run on the whole project. -->
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
