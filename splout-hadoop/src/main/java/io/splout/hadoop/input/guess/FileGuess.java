package io.splout.hadoop.input.guess;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.cli.FileOptions;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TableBuilder;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.filesystem.Buckets;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.generate.plan.TableColumns;
import io.splout.hadoop.input.InputFiles;
import io.splout.hadoop.input.TableFolders;
import io.splout.hadoop.input.source.GroupedFiles;
import io.splout.hadoop.input.source.RowSources;
import io.splout.json.Json;
import io.splout.schema.Schema;
import java.io.IOException;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Describes one table that lies in a file or a folder: what its user said, and a guess of the rest.
 */
final class FileGuess {
  private static final int USUAL_COMPRESSION = 4;
  private static final int LONGEST_NAME = 100;

  private final Path path;
  private final FileOptions given;
  private final Configuration conf;
  private final InputType type;

  /** Is empty for a Delta Lake or an Iceberg table, whose log knows its files. */
  private final List<FileStatus> files;

  private final long bytes;

  FileGuess(String input, FileOptions given, Configuration conf) throws IOException {
    this.given = given;
    this.conf = conf;
    Path written = new Path(input);
    Buckets.reach(written, conf);
    path = written.getFileSystem(conf).makeQualified(written);
    Optional<InputType> named = Optional.ofNullable(given.inputType).map(InputType::named);
    Optional<InputType> known =
        named.isPresent() ? named : TableFolders.lakeType(PlainFiles.fileSystem(path, conf), path);
    if (known.isPresent() && known.get().isLake()) {
      type = known.get();
      files = List.of();
      bytes =
          USUAL_COMPRESSION
              * RowSources.open(table(new InputSpec(type, List.of(input))), conf).get(0).bytes();
      return;
    }
    files = InputFiles.list(InputSpec.text(TextSpec.DEFAULT, input), conf);
    if (files.stream().allMatch(file -> file.getLen() == 0)) {
      throw SploutException.badInput(
          input + " holds no data. In a folder, names that begin with '_' or '.' are skipped.");
    }
    type = named.isPresent() ? named.get() : FileTypes.of(files, conf);
    boolean text = type == InputType.TEXT || type == InputType.JSON;
    bytes =
        files.stream()
            .mapToLong(
                file ->
                    file.getLen()
                        * (text && !FileTypes.isCompressed(file.getPath()) ? 1 : USUAL_COMPRESSION))
            .sum();
  }

  /** Estimates the size of the rows when they are not compressed. */
  long bytes() {
    return bytes;
  }

  /** Finds the names of the columns from a header or a schema, without reading the rows. */
  List<String> columnNames(Dialect dialect) throws IOException {
    if (type != InputType.TEXT) {
      TableSpec table = table(new InputSpec(type, List.of(path.toString())));
      return TableColumns.of(table, RowSources.open(table, conf)).schema().names();
    }
    return new TextColumns(input(dialect), conf).untyped().names();
  }

  TableGuess.Described table(Dialect dialect, Consumer<String> notes) throws IOException {
    InputSpec input = input(dialect);
    Schema schema;
    int emptyRows = 0;
    if (given.schema != null) {
      schema = Schema.parse(given.schema);
      if (type == InputType.TEXT) {
        TextSpec.Builder text = input.textSpec().toBuilder().emptyIsNull(true);
        text.columnFormats(GivenColumns.formats(given.columns, schema));
        input = new InputSpec(type, input.paths(), text.build());
      }
    } else if (type == InputType.TEXT) {
      TextColumns text = new TextColumns(input, conf);
      TextColumns.Found found =
          text.scan(
              KeyColumns.find(given.key, text.untyped(), true),
              given.columns,
              given.maxBadRows,
              notes);
      input = found.input();
      schema = found.schema();
      emptyRows = found.emptyRows();
    } else {
      TableSpec table = table(input);
      TableColumns.Resolved resolved = TableColumns.of(table, RowSources.open(table, conf));
      schema = resolved.schema();
      resolved.gaps().forEach(notes);
    }
    if (given.schema == null && (type != InputType.TEXT || given.key.isEmpty())) {
      notes.accept("The columns are: " + schema);
    }
    ObjectNode table = Json.MAPPER.createObjectNode();
    table.put("name", Objects.requireNonNullElse(given.table, name()));
    // Declaring the types that a file has anyway would allow its decimals to be rounded.
    if (given.schema != null || type == InputType.TEXT) {
      table.put("schema", schema.toString());
    }
    if (!given.key.isEmpty()) {
      KeyColumns.find(given.key, schema, false).forEach(table.putArray("partitionFields")::add);
    }
    InputJson.write(input, table.putArray("tableInputs").addObject());
    return new TableGuess.Described(table, emptyRows);
  }

  /**
   * Wraps an input in a table with a made-up key, so that it can be opened before its columns are
   * known.
   */
  static TableSpec table(InputSpec input) {
    return new TableBuilder("input").inputs(input).partitionBy("key").build();
  }

  static List<GroupedFiles.Group> sources(TableSpec table, Configuration conf) throws IOException {
    return ((GroupedFiles) RowSources.open(table, conf).get(0)).groups();
  }

  private InputSpec input(Dialect dialect) {
    boolean local = "file".equals(path.toUri().getScheme());
    List<String> paths = List.of(local ? path.toUri().getPath() : path.toString());
    TextSpec.Builder text =
        TextSpec.builder()
            .skipLines(given.skipLines)
            .nullString(given.nullString)
            .encoding(given.encoding)
            .ignoreExtraFields(given.ignoreExtraFields);
    if (type == InputType.TEXT) {
      TextSpec spec = dialect.find(files, text.skipHeader(!given.noHeader), conf);
      HeaderChecks.refuseRowAsHeader(files, spec, given, conf);
      return new InputSpec(type, paths, spec);
    }
    if (!text.build().equals(TextSpec.DEFAULT)
        || !dialect.equals(Dialect.UNKNOWN)
        || !given.columns.isEmpty()
        || given.header
        || given.noHeader) {
      throw SploutException.usage("The flags that describe text do not apply to " + type + ".");
    }
    return new InputSpec(type, paths);
  }

  /**
   * Names the table after its file. A glob takes its folder's name, and Iceberg's metadata its
   * table's.
   */
  String name() {
    Path named = path;
    while (named.getParent() != null && named.getName().matches(".*[*?].*")) {
      named = named.getParent();
    }
    if (named.getName().endsWith(TableFolders.ICEBERG_METADATA) && named.depth() > 2) {
      named = named.getParent().getParent();
    }
    return plainName(FileTypes.stem(named));
  }

  /** Makes a name that needs no quotes in a URL or a shell. */
  static String plainName(String text) {
    String name =
        Normalizer.normalize(text, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_")
            .replaceAll("^_|_$", "");
    if (name.isEmpty()) {
      return "data";
    }
    name = name.substring(0, Math.min(name.length(), LONGEST_NAME));
    return name.matches("(\\d|sqlite_).*") ? "data_" + name : name;
  }
}
