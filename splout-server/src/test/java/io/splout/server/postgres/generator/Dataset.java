package io.splout.server.postgres.generator;

import static java.util.stream.Collectors.joining;

import io.splout.key.KeyType;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.manifest.TimestampForm;
import io.splout.schema.Column;
import io.splout.schema.ColumnType;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TableFiles;
import io.splout.wire.DeployRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Random rows that are written both to a sharded tablespace and to PostgreSQL. All the tables have
 * the same columns, so that any expression fits any of them. The column {@code id} is unique.
 */
public final class Dataset {
  public static final String TABLESPACE = "shop";

  /** The key is the name of the partitioning column, and is empty for a replicated table. */
  private record Table(String name, String key, int size) {}

  /** A column, with its type in PostgreSQL and the list in values.txt that fills it. */
  private record Field(String name, ColumnType type, String postgresType, String values) {}

  public static final PartitionMap MAP = PartitionMap.ofBounds(List.of("11", "3", "6"));
  private static final List<Table> TABLES =
      List.of(
          new Table("orders", "k", 36),
          new Table("items", "k", 44),
          new Table("visits", "id", 28),
          new Table("kinds", "", 9));
  private static final List<Field> FIELDS =
      List.of(
          new Field("id", ColumnType.LONG, "int8", "key_value"),
          new Field("k", ColumnType.LONG, "int8", "key_value"),
          new Field("n", ColumnType.LONG, "int8", "int_value"),
          new Field("m", ColumnType.LONG, "int8", "small"),
          new Field("x", ColumnType.DOUBLE, "float8", "real_value"),
          new Field("s", ColumnType.STRING, "text", "text_value"),
          new Field("w", ColumnType.STRING, "text", "word"),
          new Field("bin", ColumnType.BYTES, "bytea", "bytes_value"),
          new Field("flag", ColumnType.BOOLEAN, "bool", "bool_value"),
          new Field("d", ColumnType.DATE, "date", "date_value"),
          new Field("ts", ColumnType.TIMESTAMP, "timestamp", "timestamp_value"),
          new Field("tz", ColumnType.TIMESTAMP, "timestamptz", "whole_instant"),
          new Field("tf", ColumnType.TIMESTAMP, "timestamptz", "instant"),
          new Field("j", ColumnType.JSON, "json", "json_value"));
  private static final Map<String, TimestampForm> FORMS =
      Map.of("ts", TimestampForm.LOCAL, "tz", TimestampForm.UTC_SECONDS, "tf", TimestampForm.UTC);
  private static final List<String> INDEXED = List.of("k", "s", "d", "tz");

  /** Each row maps a column's name to its value, and has no entry for a NULL. */
  private final Map<Table, List<Map<String, Value>>> rows = new HashMap<>();

  private final Map<Table, List<Map<String, Value>>> dropped = new HashMap<>();

  public Dataset(Grammar grammar, long seed) {
    Random random = new Random(seed);
    QueryGenerator values = new QueryGenerator(grammar, random.nextLong());
    for (Table table : TABLES) {
      List<Map<String, Value>> made = new ArrayList<>();
      for (int id = 1; id <= table.size(); id++) {
        Map<String, Value> row = new HashMap<>();
        for (Field field : FIELDS) {
          if (field.name().equals(table.key()) || random.nextInt(7) > 0) {
            row.put(field.name(), values.value(field.postgresType(), field.values()));
          }
        }
        row.put("id", new Value("int8", Integer.toString(id)));
        made.add(row);
      }
      Collections.shuffle(made, random);
      rows.put(table, made);
    }
  }

  /** Drops rows by a random filter on each table, and returns the filters as a token's rows. */
  public Map<String, Map<String, List<Object>>> keepSomeRows(Random random) {
    Map<String, Map<String, List<Object>>> filters = new HashMap<>();
    for (Table table : TABLES) {
      List<Map<String, Value>> all = rows.get(table);
      String column = List.of("k", "k", "m", "w", "flag", "d").get(random.nextInt(6));
      List<Value> allowed =
          all.stream()
              .map(row -> row.get(column))
              .filter(value -> value != null && random.nextInt(4) == 0)
              .distinct()
              .toList();
      for (Map<String, Value> row : List.copyOf(all)) {
        if (row.get(column) == null || !allowed.contains(row.get(column))) {
          all.remove(row);
          dropped.computeIfAbsent(table, first -> new ArrayList<>()).add(poisoned(row, column));
        }
      }
      filters.put(
          table.name(),
          Map.of(
              column,
              allowed.stream()
                  .map(value -> value.type().equals("date") ? value.text() : value.toJava())
                  .toList()));
    }
    return filters;
  }

  /** Puts back the rows that were dropped, with values on which many expressions fail. */
  public void addPoisonedRows() {
    dropped.forEach((table, poisoned) -> rows.get(table).addAll(poisoned));
  }

  private static Map<String, Value> poisoned(Map<String, Value> row, String filteredColumn) {
    Map<String, Value> changed = new HashMap<>(row);
    changed.put("n", new Value("int8", Long.toString(Long.MIN_VALUE)));
    changed.put("m", new Value("int8", "0"));
    changed.put("x", new Value("float8", "-1e308"));
    changed.put("s", new Value("text", "(\\"));
    changed.put("j", new Value("json", "{"));
    changed.put("d", new Value("date", "never"));
    changed.put(filteredColumn, row.get(filteredColumn));
    return changed;
  }

  public void load(Connection postgres) throws SQLException {
    for (Table table : TABLES) {
      String columns =
          FIELDS.stream().map(one -> one.name() + " " + one.postgresType()).collect(joining(", "));
      try (PreparedStatement insert = create(postgres, table, columns)) {
        for (Map<String, Value> row : rows.get(table)) {
          for (int i = 0; i < FIELDS.size(); i++) {
            Value value = row.get(FIELDS.get(i).name());
            if (value == null) {
              insert.setObject(i + 1, null);
            } else {
              value.bind(insert, i + 1);
            }
          }
          insert.execute();
        }
      }
    }
  }

  /** Writes the tablespace into a folder, and returns the request that deploys it. */
  public DeployRequest write(Path folder) throws Exception {
    return write(folder, TABLESPACE, MAP);
  }

  public DeployRequest write(Path folder, String name, PartitionMap map) throws Exception {
    Path store = Files.createDirectories(folder.resolve("store"));
    List<Manifest.Shard> shards = new ArrayList<>();
    for (int shard : map.shards()) {
      Path file = store.resolve(shard + ".db");
      long count = 0;
      try (Connection sqlite =
          DriverManager.getConnection("jdbc:sqlite:" + file + "?synchronous=OFF")) {
        for (Table table : TABLES) {
          count += fill(sqlite, table, map, shard);
        }
      }
      shards.add(
          new Manifest.Shard(shard, count, Files.size(file), Sha256.of(Files.readAllBytes(file))));
    }
    List<Manifest.Table> tables = TABLES.stream().map(Dataset::describe).toList();
    SampleTablespace.describe(folder, name, map, List.of(KeyType.INTEGER), tables, shards);
    for (Table table : TABLES) {
      if (table.key().isEmpty()) {
        TableFiles.moveOutOfShards(folder, table.name());
      }
    }
    return DeployRequest.of(name, "file:" + store, 1);
  }

  private static Manifest.Table describe(Table table) {
    boolean replicated = table.key().isEmpty();
    return new Manifest.Table(
        table.name(),
        FIELDS.stream().map(field -> new Column(field.name(), field.type())).toList(),
        replicated,
        replicated ? List.of() : List.of(table.key()),
        true,
        INDEXED,
        table.size(),
        FORMS,
        List.of());
  }

  /** Writes a table's rows that belong in the shard, and returns how many there are. */
  private int fill(Connection sqlite, Table table, PartitionMap map, int shard)
      throws SQLException {
    String columns =
        FIELDS.stream()
            .map(one -> one.name() + " " + one.type().sqliteType())
            .collect(joining(", "));
    int count = 0;
    try (PreparedStatement insert = create(sqlite, table, columns)) {
      for (Map<String, Value> row : rows.get(table)) {
        if (table.key().isEmpty() || map.shardOf(row.get(table.key()).text()) == shard) {
          for (int i = 0; i < FIELDS.size(); i++) {
            Value value = row.get(FIELDS.get(i).name());
            insert.setObject(i + 1, value == null ? null : stored(value));
          }
          count += insert.executeUpdate();
        }
      }
    }
    if (!dropped.isEmpty()) {
      addTrapIndex(sqlite, table);
    }
    return count;
  }

  /**
   * SQLite tests the conditions that an index covers before it reads the row, and so before a
   * filter on any other column. This index covers what is poisoned.
   */
  private static void addTrapIndex(Connection sqlite, Table table) throws SQLException {
    try (Statement statement = sqlite.createStatement()) {
      for (String first : List.of("id", "n", "s", "x")) {
        statement.execute(
            "CREATE INDEX %1$s_trap_%2$s ON %1$s (%2$s, n, x, s, j)"
                .formatted(table.name(), first));
      }
    }
  }

  /** Returns a value as a shard stores it. */
  private static Object stored(Value value) {
    return switch (value.type()) {
      case "date" -> value.text();
      case "timestamp" ->
          DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(LocalDateTime.parse(value.text()));
      case "timestamptz" -> OffsetDateTime.parse(value.text()).toInstant().toString();
      default -> value.toJava();
    };
  }

  /** Creates a table with its indexes, and returns the statement that inserts a row. */
  private static PreparedStatement create(Connection database, Table table, String columns)
      throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute("CREATE TABLE %s (%s)".formatted(table.name(), columns));
      for (String column : INDEXED) {
        statement.execute("CREATE INDEX %1$s_%2$s ON %1$s (%2$s)".formatted(table.name(), column));
      }
    }
    String marks = String.join(", ", Collections.nCopies(FIELDS.size(), "?"));
    return database.prepareStatement("INSERT INTO %s VALUES (%s)".formatted(table.name(), marks));
  }
}
