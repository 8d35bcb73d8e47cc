package io.splout.server.differential;

import static java.util.stream.Collectors.joining;

import io.splout.key.KeyType;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.schema.Column;
import io.splout.schema.ColumnType;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TableFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Random rows, both as a tablespace folder and as one database. Every table has the columns {@code
 * k} (and {@code k2}), which are the key of only some, then {@link #COMMON}, and one of its own.
 */
final class Dataset {
  enum Keys {
    INTEGER(ColumnType.LONG),
    TEXT(ColumnType.STRING),
    COMPOSITE(ColumnType.STRING, ColumnType.LONG);

    final List<ColumnType> types;

    Keys(ColumnType... types) {
      this.types = List.of(types);
    }
  }

  /** A table with no {@code key} is replicated. */
  record Table(String name, List<String> key, String ownColumn, int rows) {}

  /** {@code id} is unique. Sums of {@code n}, {@code r} and {@code t} are exact in any order. */
  private static final String COMMON =
      "id:long, n:int, r:double, s:string, t:string, b:bytes, big:long, wild:double";

  static final List<Object> SMALL = values(null, -3L, -1L, 0L, 0L, 1L, 1L, 2L, 3L, 7L, 10L);
  static final List<Object> QUARTERS =
      values(null, -2.5, 0.0, 0.25, 1.0, 1.0, 1.5, 2.0, 7.0, 10.75);
  static final List<Object> WORDS =
      values(
          null, "", "a", "A", "a ", "ab", "Ab", "AB", "b", "B", "_", "it's", "é", "É", "😀", "ｚ");
  static final List<Object> NUMERALS =
      values(
          null, "", "0", "1", "1.0", "007", "7", "7.0", " 7", "10", "2", "-1", "1.5", "1e2", "2x");
  static final List<Object> BLOBS =
      values(
          null, bytes(), bytes(0), bytes(97), bytes(55), bytes(97, 0, 98), bytes(255), bytes(254));

  /** None is negative, so whether their sum overflows does not depend on the order. */
  static final List<Object> HUGE =
      values(null, 0L, 1L, 7L, 1L << 53, (1L << 53) + 1, (1L << 53) + 2, 1L << 61, Long.MAX_VALUE);

  static final List<Object> WILD =
      values(
          null, 0.1, 0.2, 0.1 + 0.2, 0.3, -1.0 / 3, 7.0, 1e-7, 5e-324, 123456.789, 0x1p53, 1e300);

  private static final List<Object> INTEGER_KEYS =
      values(
          0L,
          1L,
          2L,
          3L,
          7L,
          10L,
          11L,
          70L,
          100L,
          -1L,
          -7L,
          1L << 53,
          (1L << 53) + 1,
          Long.MAX_VALUE,
          Long.MIN_VALUE);
  private static final List<Object> TEXT_KEYS =
      values(
          "", "0", "007", "7", "7.0", "-7", "1", "1.5", "10", "a", "A", "a ", "s", "it's", "😀",
          "ｚ");

  final Keys kind;
  final Table orders;
  final Table items;
  final Table events;
  final Table regions;
  final Table groups;

  /** Those without a NULL. The first has the most rows. */
  final List<List<Object>> keys = new ArrayList<>();

  private final Random random;
  private final PartitionMap map;
  private final Map<Table, List<List<Object>>> rows = new LinkedHashMap<>();

  private final Set<List<Object>> hidden = Collections.newSetFromMap(new IdentityHashMap<>());

  Dataset(Keys kind, long seed) {
    this.kind = kind;
    random = new Random(seed);
    orders = new Table("orders", fields("k", "k2"), "amount", 70);
    items = new Table("line items", fields("k", "k2"), "unit \"price\"", 50);
    events = new Table("Events", fields("owner", "owner no"), "c0", 30);
    regions = new Table("regions", List.of(), "größe", 12);
    groups = new Table("group", List.of(), "order", 5);
    switch (kind) {
      case INTEGER -> INTEGER_KEYS.forEach(key -> keys.add(List.of(key)));
      case TEXT -> TEXT_KEYS.forEach(key -> keys.add(List.of(key)));
      case COMPOSITE -> {
        // Some of these concatenate alike, such as (a, 11) and (a1, 1).
        for (String first : List.of("", "7", "07", "a", "a1", "A")) {
          List.of(1L, 11L, 7L).forEach(second -> keys.add(List.of(first, second)));
        }
      }
    }
    Collections.shuffle(keys, random);
    List<String> bounds = new ArrayList<>();
    keys.subList(1, 4 + random.nextInt(3)).forEach(key -> bounds.add(text(key)));
    bounds.add(bounds.get(0)); // An empty shard.
    Collections.sort(bounds);
    map = PartitionMap.ofBounds(bounds);
    for (Table table : List.of(orders, items, events, regions, groups)) {
      rows.put(table, randomRows(table));
    }
  }

  String name() {
    return SqlNames.fold(kind.name());
  }

  /** As many of the two names as the key has fields. */
  List<String> fields(String first, String second) {
    return List.of(first, second).subList(0, kind.types.size());
  }

  int shardOf(List<Object> key) {
    return map.shardOf(text(key));
  }

  /**
   * Hides rows by a random filter on each table, and returns the filters as a token's {@code rows}.
   * A hidden row gets a negative {@code big}, on which {@link Expressions#withTraps} fail.
   */
  Map<String, Map<String, List<Object>>> hideRows() {
    List<List<Object>> owned = keys.subList(0, random.nextBoolean() ? 1 : 5);
    boolean byKey = random.nextInt(3) > 0;
    Map<String, Map<String, List<Object>>> filters = new LinkedHashMap<>();
    for (Table table : rows.keySet()) {
      Map<String, List<Object>> filter = new LinkedHashMap<>();
      for (int i = 0; byKey && i < table.key().size(); i++) {
        int field = i;
        filter.put(table.key().get(i), owned.stream().map(key -> key.get(field)).toList());
      }
      if (random.nextInt(4) < (filter.isEmpty() ? 3 : 1)) {
        String column = pick(List.of("n", "s", "r"));
        List<Object> pool = Map.of("n", SMALL, "s", WORDS, "r", QUARTERS).get(column);
        filter.put(column, pool.stream().filter(v -> v != null && random.nextInt(3) > 0).toList());
      }
      filters.put(table.name(), filter);
      List<String> names = columns(table).stream().map(Column::name).toList();
      for (List<Object> row : rows.get(table)) {
        if (!filter.keySet().stream()
            .allMatch(c -> filter.get(c).contains(row.get(names.indexOf(c))))) {
          hidden.add(row);
          row.set(names.indexOf("big"), Long.MIN_VALUE);
        }
      }
    }
    return filters;
  }

  boolean hidesRows() {
    return !hidden.isEmpty();
  }

  /** Returns one database with every row that is not hidden. */
  Connection unsharded() throws SQLException {
    Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
    fill(sqlite, shard -> true, hidden);
    return sqlite;
  }

  /** Returns the folder's {@code store}, as a deploy names it. */
  String write(Path folder) throws Exception {
    Path store = Files.createDirectories(folder.resolve("store"));
    List<Manifest.Shard> shards = new ArrayList<>();
    for (int shard : map.shards()) {
      Path file = store.resolve(shard + ".db");
      long count;
      try (Connection sqlite =
          DriverManager.getConnection("jdbc:sqlite:" + file + "?synchronous=OFF")) {
        count = fill(sqlite, owner -> owner == shard, Set.of());
      }
      shards.add(
          new Manifest.Shard(shard, count, Files.size(file), Sha256.of(Files.readAllBytes(file))));
    }
    List<Manifest.Table> tables = new ArrayList<>();
    for (Table table : rows.keySet()) {
      boolean replicated = table.key().isEmpty();
      List<String> indexes = replicated ? List.of() : List.of(String.join(", ", table.key()));
      tables.add(
          new Manifest.Table(
              table.name(), columns(table), replicated, table.key(), true, indexes, table.rows()));
    }
    List<KeyType> types = kind.types.stream().map(type -> KeyType.of(type).orElseThrow()).toList();
    SampleTablespace.describe(folder, name(), map, types, tables, shards);
    // The other replicated table stays in the shards, as in the folders of release 1.0.
    TableFiles.moveOutOfShards(folder, regions.name());
    return "file:" + store;
  }

  /** Returns how many rows of partitioned tables it wrote. */
  private long fill(Connection sqlite, IntPredicate shards, Set<List<Object>> leftOut)
      throws SQLException {
    long count = 0;
    sqlite.setAutoCommit(false);
    for (Table table : rows.keySet()) {
      String name = SqlNames.quote(table.name());
      List<Column> columns = columns(table);
      try (Statement statement = sqlite.createStatement()) {
        String declared =
            columns.stream()
                .map(c -> SqlNames.quote(c.name()) + " " + c.type().sqliteType())
                .collect(joining(", "));
        statement.execute("CREATE TABLE %s (%s)".formatted(name, declared));
        if (!table.key().isEmpty()) {
          String key = table.key().stream().map(SqlNames::quote).collect(joining(", "));
          statement.execute(
              "CREATE INDEX \"splout_index_%s_0\" ON %s (%s)".formatted(table.name(), name, key));
        }
        if (hidesRows()) {
          // SQLite tests the conditions that an index covers before it reads the row's filter.
          String covered = table.key().isEmpty() ? "id" : SqlNames.quote(table.key().get(0));
          statement.execute(
              "CREATE INDEX \"trap_%s\" ON %s (%s, big)".formatted(table.name(), name, covered));
        }
      }
      String slots = String.join(",", Collections.nCopies(columns.size(), "?"));
      try (PreparedStatement insert =
          sqlite.prepareStatement("INSERT INTO %s VALUES (%s)".formatted(name, slots))) {
        for (List<Object> row : rows.get(table)) {
          boolean belongs =
              table.key().isEmpty() || shards.test(shardOf(row.subList(0, table.key().size())));
          if (belongs && !leftOut.contains(row)) {
            for (int i = 0; i < row.size(); i++) {
              insert.setObject(i + 1, row.get(i));
            }
            insert.execute();
            count += table.key().isEmpty() ? 0 : 1;
          }
        }
      }
    }
    sqlite.setAutoCommit(true);
    return count;
  }

  private List<Column> columns(Table table) {
    List<String> keyLike = new ArrayList<>(table == events ? table.key() : List.of());
    keyLike.addAll(fields("k", "k2"));
    List<Column> columns = new ArrayList<>();
    for (String name : keyLike) {
      columns.add(new Column(name, kind.types.get(columns.size() % kind.types.size())));
    }
    columns.addAll(Schema.parse(COMMON).columns());
    columns.add(new Column(table.ownColumn(), ColumnType.INT));
    return columns;
  }

  private List<List<Object>> randomRows(Table table) {
    List<List<Object>> made = new ArrayList<>();
    for (long id = 1; id <= table.rows(); id++) {
      List<Object> row = new ArrayList<>(table == events ? randomKey() : List.of());
      row.addAll(randomKey());
      row.add(id);
      for (List<Object> pool : List.of(SMALL, QUARTERS, WORDS, NUMERALS, BLOBS, HUGE)) {
        row.add(pick(pool));
      }
      row.add(
          random.nextInt(8) == 0 ? (Object) ((random.nextBoolean() ? 1 : -1) / 0.0) : pick(WILD));
      row.add(pick(SMALL));
      made.add(row);
    }
    Collections.shuffle(made, random);
    return made;
  }

  private List<Object> randomKey() {
    List<Object> key = new ArrayList<>(random.nextInt(6) == 0 ? keys.get(0) : pick(keys));
    key.replaceAll(field -> random.nextInt(14) == 0 ? null : field);
    return key;
  }

  private <T> T pick(List<T> pool) {
    return pool.get(random.nextInt(pool.size()));
  }

  private static String text(List<Object> key) {
    return key.stream().map(field -> field == null ? "" : field.toString()).collect(joining());
  }

  static List<Object> values(Object... values) {
    return Arrays.asList(values);
  }

  private static byte[] bytes(int... values) {
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) values[i];
    }
    return bytes;
  }
}
