package io.splout.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A real Spark, in a process of its own, for slow tests. It has Delta Lake as its default catalog,
 * so {@code CREATE TABLE t ... USING delta} makes {@code warehouse/t}. Its catalog {@code iceberg}
 * keeps {@code iceberg.db.t} in {@code iceberg/db/t}. Its time zone is UTC.
 */
public final class Spark {
  private static final Path SOURCES =
      ReferenceFiles.PROJECT.resolve("splout-hadoop/src/test/spark");
  private static final Path JARS = Path.of("target/spark.classpath").toAbsolutePath();

  private Spark() {}

  /**
   * Runs the statements, and returns an array of rows for each. Spark's files lie in the folder.
   */
  public static List<JsonNode> run(Path folder, List<String> statements) throws Exception {
    Files.createDirectories(folder);
    if (!Files.exists(JARS)) {
      execute(
          folder,
          List.of(
              "mvn",
              "-B",
              "-q",
              "-f",
              SOURCES.resolve("pom.xml").toString(),
              "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
              "-Dmdep.outputFile=" + JARS));
    }
    Path script =
        Files.write(
            folder.resolve("spark.sql"),
            statements.stream().map(sql -> sql.replace('\n', ' ')).toList());
    Path answers = folder.resolve("spark.json");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dfile.encoding=UTF-8",
                "-Duser.timezone=UTC"));
    for (String opened :
        List.of(
            "java.lang",
            "java.lang.invoke",
            "java.net",
            "java.nio",
            "java.util",
            "sun.nio.ch",
            "sun.util.calendar",
            "sun.security.action")) {
      command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
    }
    command.addAll(
        List.of(
            "-cp",
            Files.readString(JARS).strip(),
            SOURCES.resolve("RunSql.java").toString(),
            folder.toString(),
            script.toString(),
            answers.toString()));
    execute(folder, command);
    return new ObjectMapper()
        .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .readTree(answers.toFile())
        .valueStream()
        .toList();
  }

  private static void execute(Path folder, List<String> command) throws Exception {
    Path log = folder.resolve("spark.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "SPARK_LOCAL_HOSTNAME", "localhost"));
    Process process = builder.start();
    try {
      int exit = process.waitFor();
      assertThat(exit).as(Files.readString(log)).isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
