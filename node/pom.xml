<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.sealgrid</groupId>
    <artifactId>sealgrid</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sealgrid-node</artifactId>
  <description>The server and the sealgrid command</description>

  <dependencies>
    <dependency>
      <groupId>io.sealgrid</groupId>
      <artifactId>sealgrid-kernels</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sealgrid</groupId>
      <artifactId>sealgrid-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.ignite</groupId>
      <artifactId>ignite-spring</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>
