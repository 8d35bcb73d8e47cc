<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.splout</groupId>
    <artifactId>splout</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>splout-webapp</artifactId>
  <description>The static files that a QNode serves.</description>

  <properties>
    <!-- There is no Java here. The pages are tested against a real server, in splout-dist. -->
    <maven.test.skip>true</maven.test.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- The SQL editor. Version 5 needs no bundler and no inline styles. -->
            <id>codemirror</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.webjars.npm</groupId>
                  <artifactId>codemirror</artifactId>
                  <version>${codemirror.version}</version>
                  <includes>**/${codemirror.version}/LICENSE,**/lib/codemirror.js,**/lib/codemirror.css,**/sql/sql.js,**/show-hint.js,**/show-hint.css,**/matchbrackets.js</includes>
                  <outputDirectory>${project.build.outputDirectory}/webapp/vendor/codemirror</outputDirectory>
                  <fileMappers>
                    <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.FlattenFileMapper"/>
                  </fileMappers>
                </artifactItem>
              </artifactItems>
              <!-- A marker file would outlive a deleted target/classes. -->
              <overWriteReleases>true</overWriteReleases>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
