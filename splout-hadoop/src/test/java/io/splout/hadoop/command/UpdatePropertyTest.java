package io.splout.hadoop.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.manifest.ShardChanges;
import io.splout.manifest.TimestampForm;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests that any sequence of updates gives what a full build of the final data gives. The final
 * data comes from lists in memory, to which the same changes are applied.
 */
class UpdatePropertyTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int UPDATES = Integer.getInteger("updates", 12);
  private static final int SHARDS = 3;
  private static final List<String> COLUMNS = List.of("k", "id", "note", "at", "total");
  private static final List<String> TABLES = List.of("orders", "visits", "products");
  private static final String TABLE =
      "'schema':'k:int, id:long, note:string, at:timestamp, total:double','search':['note'],'indexes':['at'],"
          + "'tableInputs':[{'paths':['@%1$s.tsv'],'inputSpecs':{'emptyIsNull':true}}],'name':'%1$s'";
  private static final String DESCRIPTOR =
      "{'name':'t','nPartitions':%d,'partitionedTables':[{%s,'partitionFields':'k','insertionOrderBy':'id:desc'},{%s,'partitionFields':'k'}],'replicateAllTables':[{%s}]}"
          .formatted(
              SHARDS,
              TABLE.formatted("orders"),
              TABLE.formatted("visits"),
              TABLE.formatted("products"));

  @TempDir File folder;
  private final Random random = new Random(SEED);
  private final Map<String, List<List<String>>> data = new HashMap<>();
  private int files;

  @Test
  void anySequenceOfUpdatesGivesTheRowsOfAFullBuild() throws Exception {
    Workbench updated = new Workbench(new File(folder, "updated"));
    TABLES.forEach(table -> data.put(table, rows(200, false)));
    build(updated);
    int replayed = 0;
    for (int round = 0; round < UPDATES; round++) {
      List<String> flags = new ArrayList<>();
      for (int left = random.nextInt(1, 5); left > 0; left--) {
        flags.addAll(change(updated, round > UPDATES / 2));
      }
      List<byte[]> before = new ArrayList<>();
      for (int shard = 0; shard < SHARDS; shard++) {
        before.add(updated.read("out/t/store/" + shard + ".db"));
      }
      Workbench.Outcome outcome = updated.update(flags.toArray(String[]::new));
      assertThat(outcome.exit()).as(outcome.err()).isZero();
      replayed += replayChanges(updated, before);

      Workbench rebuilt = new Workbench(new File(folder, "rebuilt"));
      build(rebuilt);
      assertSame(updated, rebuilt, "seed " + SEED + ", round " + round + ", " + flags);
    }
    assertThat(replayed).isPositive();
  }

  private void build(Workbench bench) throws IOException {
    for (String table : TABLES) {
      bench.write(table + ".tsv", text(data.get(table)));
    }
    bench.succeed(DESCRIPTOR);
  }

  /** Writes a file of changes, applies it to the lists, and returns its flags. */
  private List<String> change(Workbench bench, boolean fractions) throws IOException {
    String table = TABLES.get(random.nextInt(TABLES.size()));
    String kind =
        List.of("upsert", "upsert", "upsert", "delete", "delete", "replace").get(random.nextInt(6));
    List<List<String>> rows = rows(kind.equals("replace") ? 150 : random.nextInt(12), fractions);
    List<String> by =
        List.of(List.of("k"), List.of("id", "k"), List.of("k", "note")).get(random.nextInt(3));
    Set<List<String>> matched =
        rows.stream().map(row -> project(row, by)).collect(Collectors.toSet());
    data.get(table).removeIf(row -> kind.equals("replace") || matched.contains(project(row, by)));
    if (!kind.equals("delete")) {
      data.get(table).addAll(rows);
    }
    String name = "change-" + files++;
    if (kind.equals("delete") && by.size() > 1 && random.nextBoolean()) {
      bench.write(
          name,
          String.join("\t", by) + "\n" + text(rows.stream().map(row -> project(row, by)).toList()));
    } else {
      bench.write(name, text(rows));
    }
    List<String> flags = new ArrayList<>(List.of("--" + kind, table + "=" + bench.file(name)));
    if (!kind.equals("replace") && (by.size() > 1 || table.equals("products"))) {
      flags.addAll(List.of("--by", String.join(",", by)));
    }
    return flags;
  }

  private List<List<String>> rows(int count, boolean fractions) {
    List<List<String>> rows = new ArrayList<>();
    while (rows.size() < count) {
      rows.add(
          List.of(
              orNull("" + random.nextInt(-3, 40)),
              "" + random.nextInt(4),
              // A row of keys that are all NULL would be a blank line, so the note is never NULL.
              List.of("red fox", "red hen", "blue é", "it's").get(random.nextInt(4)),
              orNull(
                  "2026-01-%02dT10:00:00%sZ"
                      .formatted(random.nextInt(1, 29), fractions ? ".500" : "")),
              orNull("" + random.nextInt(1000) / 8.0)));
    }
    return rows;
  }

  private String orNull(String value) {
    return random.nextInt(10) == 0 ? "" : value;
  }

  private static List<String> project(List<String> row, List<String> columns) {
    return columns.stream().map(column -> row.get(COLUMNS.indexOf(column))).toList();
  }

  private static String text(List<List<String>> rows) {
    return rows.stream().map(row -> String.join("\t", row) + "\n").collect(joining());
  }

  /** Does what a DNode does, and returns for how many shards. */
  private int replayChanges(Workbench bench, List<byte[]> before) throws Exception {
    int replayed = 0;
    for (Manifest.Shard shard : bench.manifest().shards()) {
      byte[] base = before.get(shard.shard());
      if (shard.changes() != null && shard.changes().baseSha256().equals(Sha256.of(base))) {
        bench.write("copy.db", base);
        byte[] packed = bench.read("out/t/store/" + shard.shard() + ".changes.gz");
        ShardChanges.unpack(new ByteArrayInputStream(packed), bench.file("changes.db").toPath());
        try (Connection copy =
            DriverManager.getConnection("jdbc:sqlite:" + bench.file("copy.db"))) {
          ShardChanges.apply(copy, bench.file("changes.db").toPath());
        }
        assertThat(Sha256.of(bench.read("copy.db"))).isEqualTo(shard.sha256());
        replayed++;
      }
    }
    return replayed;
  }

  private static void assertSame(Workbench updated, Workbench rebuilt, String story)
      throws Exception {
    assertThat(Workbench.run("inspect", updated.file("out/t").toString()).exit())
        .as(story)
        .isZero();
    for (int number = 0; number < TABLES.size(); number++) {
      String table = TABLES.get(number);
      for (String sql :
          List.of(
              "SELECT * FROM %1$s",
              "SELECT * FROM %1$s WHERE at > '2026-01-15'",
              "SELECT t.* FROM %1$s_search('red') s JOIN %1$s t ON t.rowid = s.rowid",
              "SELECT note FROM %1$s_search('fox')")) {
        assertThat(everywhere(updated, sql.formatted(table)))
            .as(story)
            .isEqualTo(everywhere(rebuilt, sql.formatted(table)));
      }
      Manifest.Table found = updated.manifest().tables().get(number);
      Manifest.Table wanted = rebuilt.manifest().tables().get(number);
      assertThat(found)
          .as(story)
          .usingRecursiveComparison()
          .ignoringFields("timestamps")
          .isEqualTo(wanted);
      // The form "utc" also fits a column whose last fraction has been deleted.
      assertThat(found.timestamps().get("at"))
          .as(story)
          .isIn(wanted.timestamps().get("at"), TimestampForm.UTC);
    }
    for (int shard = 0; shard < SHARDS; shard++) {
      assertThat(updated.query(shard, "PRAGMA integrity_check")).as(story).containsExactly("ok");
      List<String> keys =
          updated.query(
              shard, "SELECT ifnull(k, '') FROM orders UNION ALL SELECT ifnull(k, '') FROM visits");
      assertThat(keys).as(story).hasSize((int) updated.manifest().shards().get(shard).rows());
      for (String key : Set.copyOf(keys)) {
        assertThat(updated.shardOf(key)).as(story).isEqualTo(shard);
      }
    }
  }

  private static List<String> everywhere(Workbench bench, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    for (int shard = 0; shard < SHARDS; shard++) {
      rows.addAll(bench.query(shard, sql));
    }
    Collections.sort(rows);
    return rows;
  }
}
