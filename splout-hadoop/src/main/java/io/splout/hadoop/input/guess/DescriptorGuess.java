package io.splout.hadoop.input.guess;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.cli.FileOptions;
import io.splout.error.SploutException;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.json.Json;
import io.splout.key.PartitionMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Writes the descriptor of whatever a user names: one table, a folder of tables or a database. Of
 * several tables, those with the key are partitioned and the small ones are replicated.
 */
public final class DescriptorGuess {
  private static final long BYTES_OF_A_SHARD = 256L << 20;

  /** In the client's memory, rows take up to about three times this, which a build allows. */
  private static final long MOST_REPLICATED_BYTES = 64L << 20;

  private final FileOptions given;
  private final Dialect dialect;
  private final Configuration conf;
  private final Consumer<String> notes;

  public DescriptorGuess(
      FileOptions given, Dialect dialect, Configuration conf, Consumer<String> notes) {
    this.given = given;
    this.dialect = dialect;
    this.conf = conf;
    this.notes = notes;
  }

  /**
   * Of one table with no key, this gives only the table, as {@code replicateAllTables} would list
   * it.
   */
  public ObjectNode of(String input) throws IOException {
    Optional<String> url = DatabaseTable.urlOf(input, conf);
    if (url.isPresent()) {
      if (given.schema != null
          || given.inputType != null
          || given.columns.all().size() > given.columns.types.size()
          || !dialect.equals(Dialect.UNKNOWN)) {
        throw SploutException.usage(
            "Of the flags that describe files and their columns, only --type applies to a database.");
      }
      return ofSeveral(
          FileGuess.plainName(DatabaseTable.databaseIn(url.get())),
          DatabaseTable.allOf(url.get(), given.columns, conf));
    }
    List<TableGuess> tables = FolderTable.allOf(input, given, dialect, conf, notes);
    if (!tables.isEmpty()) {
      Path folder = PlainFiles.fileSystem(new Path(input), conf).makeQualified(new Path(input));
      return ofSeveral(FileGuess.plainName(folder.getName()), tables);
    } else if (!given.without.isEmpty()) {
      throw SploutException.usage(
          "--without leaves out one of several tables, but %s is read as one.".formatted(input));
    }
    FileGuess file = new FileGuess(input, given, conf);
    TableGuess.Described table = file.table(dialect, notes);
    if (!given.key.isEmpty()) {
      return tablespace(file.name(), file.bytes(), List.of(table));
    }
    int badRows = given.maxBadRows + table.emptyRows();
    notes.accept(
        "With no --key, this is one table, to paste under 'replicateAllTables'."
            + (badRows == 0 ? "" : " Add %s to that descriptor's maxBadRows.".formatted(badRows)));
    return table.json();
  }

  private ObjectNode ofSeveral(String name, List<TableGuess> found) throws IOException {
    List<TableGuess> tables = chosen(found);
    TableKeys keys = new TableKeys(given.key, tables);
    refuseLargeWithoutKey(tables, keys);
    refuseOptionsOfNoColumn(tables);
    List<TableGuess.Described> described = new ArrayList<>();
    long partitionedBytes = 0;
    for (TableGuess table : tables) {
      List<String> key = keys.of(table);
      notes.accept(
          table.name()
              + (key.isEmpty()
                  ? " is replicated."
                  : " is partitioned by " + String.join(", ", key) + "."));
      described.add(table.describe(key, note -> notes.accept("  " + note)));
      partitionedBytes += key.isEmpty() ? 0 : table.bytes();
    }
    return tablespace(name, partitionedBytes, described);
  }

  /** Applies {@code --table}, which picks one table of a database, and {@code --without}. */
  private List<TableGuess> chosen(List<TableGuess> found) {
    List<String> names = found.stream().map(TableGuess::name).toList();
    for (String name :
        Stream.concat(Stream.ofNullable(given.table), given.without.stream()).toList()) {
      if (names.stream().noneMatch(name::equalsIgnoreCase)) {
        throw SploutException.usage(
            "There is no table '%s'. The tables are: %s."
                .formatted(name, String.join(", ", names)));
      }
    }
    List<TableGuess> tables =
        found.stream()
            .filter(table -> given.table == null || table.name().equalsIgnoreCase(given.table))
            .filter(table -> given.without.stream().noneMatch(table.name()::equalsIgnoreCase))
            .toList();
    if (tables.isEmpty()) {
      throw SploutException.badInput(
          "There is no table to serve. Check the database's name, and the user's rights.");
    }
    return tables;
  }

  private static void refuseLargeWithoutKey(List<TableGuess> tables, TableKeys keys)
      throws IOException {
    long replicatedBytes = 0;
    List<String> problems = new ArrayList<>();
    for (TableGuess table :
        tables.stream().sorted(Comparator.comparingLong(TableGuess::bytes)).toList()) {
      replicatedBytes += keys.of(table).isEmpty() ? table.bytes() : 0;
      if (keys.of(table).isEmpty() && replicatedBytes > MOST_REPLICATED_BYTES) {
        problems.add(
            ("'%1$s' lacks the key, and at about %2$d MB there is no room to replicate it. Partition it by a column of its own"
                    + " with --key %1$s.COLUMN, or leave it out with --without %1$s. Its columns are: %3$s.")
                .formatted(
                    table.name(), table.bytes() >> 20, String.join(", ", table.columnNames())));
      }
    }
    if (!problems.isEmpty()) {
      throw SploutException.usage(String.join(System.lineSeparator(), problems));
    }
  }

  /** Each table takes the options of its own columns, so a misspelt one would go unnoticed. */
  private void refuseOptionsOfNoColumn(List<TableGuess> tables) throws IOException {
    List<String> columns = new ArrayList<>();
    for (TableGuess table : tables) {
      columns.addAll(table.columnNames());
    }
    List<String> unused = new ArrayList<>(given.columns.all());
    unused.removeAll(given.columns.only(columns).all());
    if (!unused.isEmpty()) {
      throw SploutException.usage(
          "'%s' does not begin with a column of any table and '='.".formatted(unused.get(0)));
    }
  }

  private ObjectNode tablespace(
      String name, long partitionedBytes, List<TableGuess.Described> tables) {
    int partitions =
        (int) Math.min(PartitionMap.MAX_PARTITIONS, 1 + partitionedBytes / BYTES_OF_A_SHARD);
    int badRows =
        given.maxBadRows + tables.stream().mapToInt(TableGuess.Described::emptyRows).sum();
    ObjectNode root = Json.MAPPER.createObjectNode();
    root.put("name", Objects.requireNonNullElse(given.tablespace, name));
    root.put("nPartitions", Objects.requireNonNullElse(given.partitions, partitions));
    if (badRows != 0) {
      root.put("maxBadRows", badRows);
    }
    root.putArray("partitionedTables");
    for (TableGuess.Described table : tables) {
      root.withArrayProperty(
              table.json().has("partitionFields") ? "partitionedTables" : "replicateAllTables")
          .add(table.json());
    }
    return root;
  }
}
