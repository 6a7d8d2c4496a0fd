<?xml version="1.0" encoding="UTF-8"?>
<!--
  The Ignite settings of every node and client. The build bundles this file; to change it, pass a copy with the
  config option. Keep the bean's id, and the types of the discovery and communication SPIs.
-->
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans
                           http://www.springframework.org/schema/beans/spring-beans.xsd">

  <bean id="sealgrid" class="org.apache.ignite.configuration.IgniteConfiguration">
    <!-- Nothing listens beyond this host unless asked to, and then only with TLS or the insecure option. -->
    <property name="localHost" value="127.0.0.1"/>
    <property name="peerClassLoadingEnabled" value="false"/>

    <!-- A node that is silent for so many milliseconds loses its work to the others. -->
    <property name="failureDetectionTimeout" value="10000"/>

    <!-- No REST port and no thin-client port. -->
    <property name="connectorConfiguration"><null/></property>
    <property name="clientConnectorConfiguration"><null/></property>

    <!-- Each node of a host takes the first free port of each range. -->
    <property name="discoverySpi">
      <bean class="org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi">
        <property name="localPort" value="47500"/>
        <property name="localPortRange" value="10"/>
        <property name="ipFinder">
          <bean class="org.apache.ignite.spi.discovery.tcp.ipfinder.vm.TcpDiscoveryVmIpFinder">
            <property name="addresses">
              <list>
                <value>127.0.0.1:47500..47509</value>
              </list>
            </property>
          </bean>
        </property>
      </bean>
    </property>
    <property name="communicationSpi">
      <bean class="org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi">
        <property name="localPort" value="47100"/>
        <property name="localPortRange" value="100"/>
        <property name="selectorsCount" value="2"/>
      </bean>
    </property>

    <!-- Ignite's default is a fifth of the host's memory, which the SRS needs. Only kept proofs live here. -->
    <property name="dataStorageConfiguration">
      <bean class="org.apache.ignite.configuration.DataStorageConfiguration">
        <property name="defaultDataRegionConfiguration">
          <bean class="org.apache.ignite.configuration.DataRegionConfiguration">
            <property name="initialSize" value="33554432"/>
            <property name="maxSize" value="67108864"/>
            <property name="pageEvictionMode" value="RANDOM_LRU"/>
          </bean>
        </property>
      </bean>
    </property>

    <!-- A partition that waits for its device holds no thread, so small pools do on any host. -->
    <property name="publicThreadPoolSize" value="4"/>
    <property name="systemThreadPoolSize" value="8"/>
    <property name="stripedPoolSize" value="2"/>
    <property name="dataStreamerThreadPoolSize" value="1"/>

    <property name="metricsLogFrequency" value="0"/>
    <property name="gridLogger">
      <bean class="org.apache.ignite.logger.slf4j.Slf4jLogger"/>
    </property>
  </bean>
</beans>
