package io.splout.hadoop.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.cli.CommandRunner;
import io.splout.json.Json;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code splout generate} in a folder, and reads what it made with plain JDBC. */
record Workbench(File root) {
  record Outcome(int exit, String out, String err) {}

  File file(String name) {
    return new File(root, name);
  }

  void write(String name, String text) throws IOException {
    write(name, text.getBytes(StandardCharsets.UTF_8));
  }

  void write(String name, byte[] bytes) throws IOException {
    Files.createDirectories(file(name).toPath().getParent());
    Files.write(file(name).toPath(), bytes);
  }

  byte[] read(String name) throws IOException {
    return Files.readAllBytes(file(name).toPath());
  }

  /** In the descriptor, single quotes stand for double ones and @ for this folder. */
  void describe(String descriptor) throws IOException {
    write("descriptor.json", descriptor.replace('\'', '"').replace("@", root + "/"));
  }

  Outcome generate(String descriptor, String... flags) throws IOException {
    describe(descriptor);
    return runOnDescriptor("generate", flags);
  }

  Outcome update(String... flags) {
    return runOnDescriptor("update", flags);
  }

  private Outcome runOnDescriptor(String command, String... flags) {
    List<String> args =
        new ArrayList<>(
            List.of(
                command,
                "-tf",
                file("descriptor.json").toURI().toString(),
                "-o",
                file("out").toString(),
                "-Dhadoop.tmp.dir=" + file("tmp")));
    args.addAll(List.of(flags));
    return run(args.toArray(String[]::new));
  }

  static Outcome run(String... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit =
        CommandRunner.commandLine(new Main())
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(words);
    return new Outcome(exit, out.toString(), err.toString());
  }

  String succeed(String descriptor, String... flags) throws IOException {
    Outcome outcome = generate(descriptor, flags);
    assertThat(outcome.exit()).as(outcome.err()).isZero();
    return outcome.out();
  }

  String fail(String descriptor, String... flags) throws IOException {
    Outcome outcome = generate(descriptor, flags);
    assertThat(outcome.exit()).isEqualTo(1);
    // On a busy machine, a build lasts long enough to report its progress.
    String message = outcome.err().replaceAll("(?m)^[\\w-]+: \\d+%, .*\\n", "");
    assertThat(message).hasLineCount(1).doesNotContain("Exception");
    return message;
  }

  /**
   * The tablespace {@code t} with the table {@code order}, read from {@code in}, keyed by {@code
   * k}.
   */
  static String oneTable(int partitions, String schema, String more) {
    return "{'name':'t','nPartitions':%d,'partitionedTables':[{'name':'order','schema':'%s','partitionFields':'k',%s'tableInputs':[{'paths':['@in']}]}]}"
        .formatted(partitions, schema, more);
  }

  Manifest manifest() throws IOException {
    return Manifest.parse(read("out/t/manifest.json"), "manifest");
  }

  int shardOf(String key) throws IOException {
    return Json.read(read("out/t/partition-map"), PartitionMap.class, "map").shardOf(key);
  }

  List<String> query(int shard, String sql) throws SQLException {
    try (Connection connection =
        DriverManager.getConnection("jdbc:sqlite:" + file("out/t/store/" + shard + ".db"))) {
      for (File table : file("out/t/store").listFiles((store, name) -> name.startsWith("table-"))) {
        try (Statement attach = connection.createStatement()) {
          attach.execute("ATTACH '%s' AS '%s'".formatted(table, table.getName()));
        }
      }
      return rows(connection, sql);
    }
  }

  static List<String> rows(Connection connection, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(result.getString(i));
        }
        rows.add(String.join("|", values));
      }
    }
    return rows;
  }
}
