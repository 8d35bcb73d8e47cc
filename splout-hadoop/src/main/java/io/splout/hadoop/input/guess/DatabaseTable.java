package io.splout.hadoop.input.guess;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.cli.ColumnOptions;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.JdbcSpec;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.jdbc.JdbcCatalog;
import io.splout.json.Json;
import io.splout.schema.Column;
import io.splout.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** A table of a database, which knows its columns and their types, so that nothing is guessed. */
record DatabaseTable(String url, JdbcCatalog.Table table, ColumnOptions options)
    implements TableGuess {
  private static final byte[] SQLITE_MAGIC = "SQLite format 3\0".getBytes(UTF_8);

  /**
   * Gives the JDBC URL of an input that is such a URL, or that is a SQLite file on this machine.
   */
  static Optional<String> urlOf(String input, Configuration conf) throws IOException {
    if (input.startsWith("jdbc:")) {
      return Optional.of(input);
    }
    Path path = new Path(input);
    if (!(PlainFiles.fileSystem(path, conf) instanceof RawLocalFileSystem disk)
        || !disk.pathToFile(path).isFile()) {
      return Optional.empty();
    }
    java.nio.file.Path file = disk.pathToFile(path).toPath().toAbsolutePath().normalize();
    if (!Files.isReadable(file)) {
      return Optional.empty();
    }
    try (InputStream head = Files.newInputStream(file)) {
      boolean isSqlite = Arrays.equals(head.readNBytes(SQLITE_MAGIC.length), SQLITE_MAGIC);
      return isSqlite ? Optional.of("jdbc:sqlite:" + file) : Optional.empty();
    }
  }

  static List<TableGuess> allOf(String url, ColumnOptions options, Configuration conf)
      throws IOException {
    return JdbcCatalog.tables(url, JdbcSpec.DEFAULT_PASSWORD_VARIABLE, conf).stream()
        .<TableGuess>map(table -> new DatabaseTable(url, table, options))
        .toList();
  }

  /** Gives the last part of a URL, which names the database or its file. */
  static String databaseIn(String url) {
    return url.replaceFirst("[?;].*", "").replaceFirst(".*[/:]", "").replaceFirst("\\.[^.]*$", "");
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public List<String> columnNames() {
    return table.columns().stream().map(FileColumn::name).toList();
  }

  @Override
  public long bytes() {
    return table.estimatedBytes();
  }

  @Override
  public Described describe(List<String> key, Consumer<String> notes) {
    Schema found = new Schema(table.columns().stream().map(FileColumn::column).toList());
    ColumnOptions own = options.only(columnNames());
    GivenColumns given = new GivenColumns(own, found);
    Schema schema =
        new Schema(
            found.columns().stream()
                .map(
                    column ->
                        new Column(
                            column.name(),
                            Objects.requireNonNullElse(given.type(column.name()), column.type())))
                .toList());
    notes.accept("The columns are: " + schema);
    ObjectNode json = Json.MAPPER.createObjectNode().put("name", name());
    if (!own.isEmpty()) {
      json.put("schema", schema.toString());
    }
    if (!key.isEmpty()) {
      key.forEach(json.putArray("partitionFields")::add);
    }
    json.putArray("tableInputs")
        .addObject()
        .put("inputType", InputType.JDBC.name())
        .put("jdbcUrl", url)
        .put("table", table.reference());
    return new Described(json, 0);
  }
}
