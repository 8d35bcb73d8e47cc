package io.splout.hadoop.generate.shard;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.hadoop.descriptor.Statements;
import io.splout.hadoop.generate.plan.Index;
import io.splout.hadoop.generate.plan.StatementEffects;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.shuffle.BlockMerger;
import io.splout.hadoop.generate.shuffle.BlockWriter;
import io.splout.hadoop.hook.Hooks;
import io.splout.hadoop.row.Row;
import io.splout.hadoop.row.sort.SortColumn;
import io.splout.hadoop.row.sort.SortKey;
import io.splout.schema.Schema;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends random rows through the shuffle into shards that are written as pages, and compares each
 * with a database that plain INSERTs made. Run other cases with {@code -Dseed=N}.
 */
class PagesPropertyTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final List<String> KEY_TYPES = List.of("long", "string", "bytes");
  private static final List<String> TYPES = List.of("long", "string", "bytes", "double");

  /** The sizes of a record at which the rules for overflow change, in an index and in a table. */
  private static final int[] LIMITS = {127, 489, 1002, 4061, 4581, 5094, 8153, 8673, 16_383};

  @TempDir Path folder;

  @Test
  void randomTablesEqualThoseOfInserts() throws Exception {
    Random random = new Random(SEED);
    for (int round = 0; round < 120; round++) {
      int keys = 1 + random.nextInt(2);
      int width = keys + (round % 20 == 0 ? 130 : random.nextInt(4));
      List<String> types = new ArrayList<>();
      while (types.size() < width) {
        List<String> choices = types.size() < keys ? KEY_TYPES : TYPES;
        types.add(choices.get(random.nextInt(choices.size())));
      }
      TablePlan table = table(types, keys, random.nextInt(4) == 0);
      boolean large = width < 10 && random.nextBoolean();
      int count = random.nextInt(new int[] {3, 40, 400, large ? 1500 : 20_000 / width}[round % 4]);
      List<Object[]> rows = new ArrayList<>();
      while (rows.size() < count) {
        boolean repeats = !rows.isEmpty() && random.nextInt(5) == 0;
        Object[] row = types.stream().map(type -> value(type, large, random)).toArray();
        System.arraycopy(
            repeats ? rows.get(random.nextInt(rows.size())) : row,
            0,
            row,
            0,
            1 + random.nextInt(width));
        rows.add(row);
      }
      compare(table, rows, random, "-Dseed=%d, round %d".formatted(SEED, round));
    }
  }

  @Test
  void everyLengthAroundALimitAndEveryCountAroundAFullPage() throws Exception {
    TablePlan table = table(List.of("string"), 1, false);
    List<Object[]> rows = new ArrayList<>();
    for (int limit : LIMITS) {
      IntStream.range(limit - 12, limit + 4).forEach(n -> rows.add(new Object[] {"k".repeat(n)}));
    }
    compare(table, rows, new Random(SEED), "lengths");
    // Four such keys fill a page of the index, so these counts end at each place in three levels.
    for (int count = 0; count < 135; count++) {
      List<Object[]> wide =
          IntStream.range(0, count).mapToObj(i -> new Object[] {"k".repeat(980) + i}).toList();
      compare(table, wide, new Random(SEED), count + " rows");
    }
  }

  @Test
  void aLongRowNeverMakesABlockOfSeveralRowsLarge() throws Exception {
    TablePlan table = table(List.of("long", "bytes"), 1, false);
    List<Integer> lengths = new ArrayList<>();
    BlockWriter mapper =
        new BlockWriter(
            1, new BlockWriter.Sizes(1 << 20, 1000), (shard, block) -> lengths.add(block.length()));
    for (long key = 0; key < 21; key++) {
      mapper.add(0, encode(table, new Object[] {key, key == 10 ? "x".repeat(5000) : "x"}));
    }
    mapper.flush();
    assertThat(lengths).hasSize(3);
    assertThat(lengths.get(1)).isBetween(5000, 5020);
  }

  @Test
  @Tag("slow")
  void aShardPassesThePageThatSqliteKeepsForLocks() throws Exception {
    TablePlan table = table(List.of("long", "bytes"), 1, false);
    File file = folder.resolve("large.db").toFile();
    byte[] value = new byte[1 << 20];
    new Random(SEED).nextBytes(value);
    try (ShardWriter shard = writer(file, table)) {
      for (long key = 0; key < 1040; key++) {
        SortKey row = encode(table, new Object[] {key, value});
        shard.add(row.buffer(), 0, row.length());
      }
      shard.finish();
    }
    assertThat(file.length()).isGreaterThan(1L << 30);
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file);
        PreparedStatement equal =
            sqlite.prepareStatement("SELECT count(*) FROM t WHERE c0 >= 0 AND c1 = ?")) {
      assertThat(column(sqlite, "PRAGMA integrity_check")).containsExactly("ok");
      equal.setBytes(1, value);
      assertThat(equal.executeQuery().getInt(1)).isEqualTo(1040);
    }
  }

  private static TablePlan table(List<String> types, int keys, boolean lastDescends) {
    Schema schema =
        Schema.parse(
            IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + ":" + types.get(i))
                .collect(Collectors.joining(",")));
    List<SortColumn> order =
        IntStream.range(0, keys)
            .mapToObj(i -> new SortColumn("c" + i, lastDescends && i == keys - 1))
            .toList();
    Statements none = new Statements(List.of(), List.of(), List.of(), List.of());
    return new TablePlan(
        "t",
        schema,
        List.of("c0"),
        order,
        List.of(new Index(order, 0)),
        List.of(),
        none,
        new Hooks(null, null),
        0,
        List.of());
  }

  private static Object value(String type, boolean large, Random random) {
    int length =
        large && random.nextBoolean()
            ? LIMITS[random.nextInt(LIMITS.length)] - random.nextInt(24)
            : random.nextInt(12);
    long integer =
        (random.nextBoolean() ? random.nextLong() : Long.MIN_VALUE) >> random.nextInt(64);
    byte[] bytes = new byte[length];
    for (int i = random.nextBoolean() ? 0 : Math.max(0, length - 2); i < length; i++) {
      bytes[i] = (byte) (random.nextInt(5) - 2);
    }
    if (random.nextInt(12) == 0) {
      return null;
    }
    return switch (type) {
      case "long" -> random.nextBoolean() ? integer : ~integer;
      case "double" ->
          List.of((double) integer, random.nextGaussian(), 1 / 0.0, 1e300).get(random.nextInt(4));
      case "bytes" -> bytes;
      default ->
          "a".repeat(Math.max(0, length - 3))
              + List.of("", "b", "é", "😀", "\0", "\1z").get(random.nextInt(6));
    };
  }

  private static SortKey encode(TablePlan table, Object[] values) {
    Row row = new Row(table.schema());
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Long integer) {
        row.setLong(i, integer);
      } else if (values[i] instanceof Double real) {
        row.setDouble(i, real);
      } else if (values[i] instanceof String text) {
        row.setString(i, text);
      } else if (values[i] instanceof byte[] bytes) {
        row.setBytes(i, bytes);
      }
    }
    SortKey key = new SortKey();
    key.putLong(0);
    table.codec().encode(row, key);
    return key;
  }

  private static ShardWriter writer(File file, TablePlan table) throws Exception {
    Files.deleteIfExists(file.toPath());
    StatementEffects none = StatementEffects.NONE;
    ShardWriter shard =
        new ShardWriter(file, new TablespacePlan("shop", 1, List.of(table), 0, none), () -> {});
    shard.begin();
    return shard;
  }

  /** Shuffles with runs and blocks of random sizes. Sorting the blocks stands in for Hadoop. */
  private File build(TablePlan table, List<Object[]> rows, Random random) throws Exception {
    List<SortKey> blocks = new ArrayList<>();
    BlockWriter.Sizes sizes =
        new BlockWriter.Sizes(1 << random.nextInt(10, 24), 1 << random.nextInt(4, 16));
    BlockWriter mapper =
        new BlockWriter(
            1,
            sizes,
            (shard, block) -> {
              SortKey copy = new SortKey();
              copy.putTail(block.buffer(), 0, block.length());
              blocks.add(copy);
            });
    for (Object[] row : rows) {
      mapper.add(0, encode(table, row));
    }
    mapper.flush();
    Collections.sort(blocks);
    File file = folder.resolve("pages.db").toFile();
    try (ShardWriter shard = writer(file, table)) {
      BlockMerger merger = new BlockMerger(shard::add);
      for (SortKey block : blocks) {
        merger.add(block);
      }
      merger.finish();
      shard.finish();
    }
    return file;
  }

  private void compare(TablePlan table, List<Object[]> rows, Random random, String what)
      throws Exception {
    File file = build(table, rows, random);
    byte[] bytes = Files.readAllBytes(file.toPath());
    assertThat(Arrays.equals(Files.readAllBytes(build(table, rows, random).toPath()), bytes))
        .as("the same bytes from other runs, " + what)
        .isTrue();
    List<String> names = table.schema().names();
    String keys = table.order().stream().map(SortColumn::toString).collect(Collectors.joining(","));
    String sameKey =
        table.order().stream()
            .map(c -> "t.%1$s IS e.%1$s".formatted(c.name()))
            .collect(Collectors.joining(" AND "));
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
        Statement statement = sqlite.createStatement()) {
      statement.execute("ATTACH '" + file + "' AS pages");
      statement.execute("CREATE TABLE e AS SELECT * FROM t WHERE 0");
      try (PreparedStatement insert =
          sqlite.prepareStatement(
              "INSERT INTO e VALUES (?" + ",?".repeat(names.size() - 1) + ")")) {
        for (Object[] row : rows) {
          for (int i = 0; i < row.length; i++) {
            insert.setObject(i + 1, row[i]);
          }
          insert.execute();
        }
      }
      statement.executeUpdate("CREATE INDEX e_key ON e (" + keys + "); ANALYZE main");
      String values =
          names.stream()
              .map("concat(typeof(%1$s), hex(%1$s), ' ')"::formatted)
              .collect(Collectors.joining("||", "SELECT ", ""));
      assertThat(column(sqlite, "PRAGMA pages.integrity_check")).as(what).containsExactly("ok");
      assertThat(column(sqlite, values + " FROM t ORDER BY rowid"))
          .as(what)
          .isEqualTo(
              column(sqlite, values + " FROM e ORDER BY " + keys + "," + String.join(",", names)));
      assertThat(
              column(
                  sqlite,
                  "SELECT (SELECT count(*) FROM t INDEXED BY splout_index_t_0 WHERE "
                      + sameKey
                      + ") FROM e"))
          .as("the rows found for each key, " + what)
          .isEqualTo(
              column(sqlite, "SELECT (SELECT count(*) FROM e AS t WHERE " + sameKey + ") FROM e"));
      assertThat(column(sqlite, "SELECT stat FROM pages.sqlite_stat1"))
          .as(what)
          .isEqualTo(column(sqlite, "SELECT stat FROM main.sqlite_stat1"));
    }
  }

  private static List<String> column(Connection sqlite, String sql) throws SQLException {
    try (Statement statement = sqlite.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }
}
