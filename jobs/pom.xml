<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.warmq</groupId>
    <artifactId>warmq-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>warmq-jobs</artifactId>
  <description>The Spark job and its command line.</description>

  <properties>
    <spark.opens>
      --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
      --add-opens=java.base/java.lang.reflect=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED
      --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
      --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.util.concurrent=ALL-UNNAMED
      --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED --add-opens=java.base/jdk.internal.ref=ALL-UNNAMED
      --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.nio.cs=ALL-UNNAMED
      --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
    </spark.opens>
    <!-- The Hadoop that our Spark ships with. -->
    <hadoop.version>3.3.4</hadoop.version>
    <!-- Compiles only with the slow profile's dependencies. -->
    <tests.left.out>**/HdfsIT.java</tests.left.out>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warmq</groupId>
      <artifactId>warmq-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
      <version>0.10.2</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>${micrometer.version}</version>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
    <dependency>
      <groupId>com.samskivert</groupId>
      <artifactId>jmustache</artifactId>
      <version>1.16</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.line}</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>warmq</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <testExcludes>
            <testExclude>${tests.left.out}</testExclude>
          </testExcludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would take the shaded jar for its own, and shade it again. -->
          <forceCreation>true</forceCreation>
          <archive>
            <addMavenDescriptor>false</addMavenDescriptor>
            <manifest>
              <mainClass>dev.warmq.jobs.cli.Main</mainClass>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <!-- The shaded jar is also what gets installed, with a pom that leaves out all it bundles. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <excludes>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>org.jetbrains:annotations</exclude>
                  <exclude>org.jspecify:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/proguard/**</exclude>
                    <exclude>META-INF/*.kotlin_module</exclude>
                    <!-- It names a class before relocation; the progress bar sets its own width. -->
                    <exclude>META-INF/services/org/jline/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <addHeader>false</addHeader>
                </transformer>
              </transformers>
              <!-- Spark's own versions of these would otherwise take the place of ours. -->
              <relocations>
                <relocation><pattern>com.ethlo.</pattern><shadedPattern>dev.warmq.shaded.com.ethlo.</shadedPattern></relocation>
                <relocation><pattern>com.fasterxml.jackson.</pattern><shadedPattern>dev.warmq.shaded.com.fasterxml.jackson.</shadedPattern></relocation>
                <relocation><pattern>com.github.curiousoddman.</pattern><shadedPattern>dev.warmq.shaded.com.github.curiousoddman.</shadedPattern></relocation>
                <relocation><pattern>com.google.protobuf.</pattern><shadedPattern>dev.warmq.shaded.com.google.protobuf.</shadedPattern></relocation>
                <relocation><pattern>com.networknt.</pattern><shadedPattern>dev.warmq.shaded.com.networknt.</shadedPattern></relocation>
                <relocation><pattern>com.samskivert.</pattern><shadedPattern>dev.warmq.shaded.com.samskivert.</shadedPattern></relocation>
                <relocation><pattern>io.github.resilience4j.</pattern><shadedPattern>dev.warmq.shaded.io.github.resilience4j.</shadedPattern></relocation>
                <relocation><pattern>io.micrometer.</pattern><shadedPattern>dev.warmq.shaded.io.micrometer.</shadedPattern></relocation>
                <relocation><pattern>io.prometheus.</pattern><shadedPattern>dev.warmq.shaded.io.prometheus.</shadedPattern></relocation>
                <relocation><pattern>kotlin.</pattern><shadedPattern>dev.warmq.shaded.kotlin.</shadedPattern></relocation>
                <relocation><pattern>me.tongfei.</pattern><shadedPattern>dev.warmq.shaded.me.tongfei.</shadedPattern></relocation>
                <relocation><pattern>okhttp3.</pattern><shadedPattern>dev.warmq.shaded.okhttp3.</shadedPattern></relocation>
                <relocation><pattern>okio.</pattern><shadedPattern>dev.warmq.shaded.okio.</shadedPattern></relocation>
                <relocation><pattern>org.HdrHistogram.</pattern><shadedPattern>dev.warmq.shaded.org.HdrHistogram.</shadedPattern></relocation>
                <relocation><pattern>org.LatencyUtils.</pattern><shadedPattern>dev.warmq.shaded.org.LatencyUtils.</shadedPattern></relocation>
                <relocation><pattern>org.apache.commons.lang3.</pattern><shadedPattern>dev.warmq.shaded.org.apache.commons.lang3.</shadedPattern></relocation>
                <relocation><pattern>org.apache.commons.text.</pattern><shadedPattern>dev.warmq.shaded.org.apache.commons.text.</shadedPattern></relocation>
                <relocation><pattern>org.jline.</pattern><shadedPattern>dev.warmq.shaded.org.jline.</shadedPattern></relocation>
                <relocation><pattern>org.reactivestreams.</pattern><shadedPattern>dev.warmq.shaded.org.reactivestreams.</shadedPattern></relocation>
                <relocation><pattern>org.yaml.snakeyaml.</pattern><shadedPattern>dev.warmq.shaded.org.yaml.snakeyaml.</shadedPattern></relocation>
                <relocation><pattern>picocli.</pattern><shadedPattern>dev.warmq.shaded.picocli.</shadedPattern></relocation>
                <relocation><pattern>software.amazon.</pattern><shadedPattern>dev.warmq.shaded.software.amazon.</shadedPattern></relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${test.jvm} ${spark.opens}</argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>127.0.0.1</SPARK_LOCAL_HOSTNAME>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- The tests are compiled against the classes before relocation. -->
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <argLine>${test.jvm} ${spark.opens}</argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>127.0.0.1</SPARK_LOCAL_HOSTNAME>
          </environmentVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <excludedGroups>slow,soak</excludedGroups>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- mvn verify -Pslow also runs the *IT tests tagged slow. Those on S3 need SeaweedFS's weed on the PATH. -->
    <profile>
      <id>slow</id>
      <properties>
        <tests.left.out>none</tests.left.out>
        <slow.groups>slow</slow.groups>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-aws</artifactId>
          <version>${hadoop.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-client-minicluster</artifactId>
          <version>${hadoop.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <id>slow</id>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
                <configuration>
                  <groups>${slow.groups}</groups>
                  <reportsDirectory>${project.build.directory}/failsafe-reports/slow</reportsDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
