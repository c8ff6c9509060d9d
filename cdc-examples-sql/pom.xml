<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.cdckit</groupId>
    <artifactId>cdc-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>cdc-examples-sql</artifactId>
  <description>The examples that use Flink SQL</description>

  <properties>
    <module.name>io.cdckit.examples.sql</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.cdckit</groupId>
      <artifactId>cdc-examples</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-api-java-bridge</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-planner-loader</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-jdbc-core</artifactId>
      <version>4.1.0-2.2</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-jdbc-mysql</artifactId>
      <version>4.1.0-2.2</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <!-- Only the stock mysql-cdc table needs this. It redefines classes of Flink's: keep it last. -->
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-cdc-flink2-compat</artifactId>
      <version>${flink-cdc.version}</version>
      <scope>runtime</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
