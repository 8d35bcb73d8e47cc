package io.splout.hadoop.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests what {@code splout update} reads, keeps and refuses. */
class UpdateCommandTest {
  private static final String SHOP =
      "{'name':'t','nPartitions':2,'partitionedTables':[{'name':'orders','schema':'k:int, item:string, total:double','partitionFields':'k',%s"
          + "'tableInputs':[{'paths':['@orders.csv'],'inputSpecs':{'separatorChar':';','skipHeader':true,'columnFormats':{'total':{'locale':'de-DE'}}}}]}],"
          + "'replicateAllTables':[{'name':'items','schema':'item:string, price:int','tableInputs':[{'paths':['@items.tsv']}]}]}";

  private Workbench bench;

  @BeforeEach
  void writeInputs(@TempDir File folder) throws IOException {
    bench = new Workbench(folder);
    bench.write("orders.csv", "k;item;total\n1;tea;1,5\n2;tea;2,5\n8;jam;3\n9;jam;4\n");
    bench.write("items.tsv", "tea\t2\njam\t3\n");
  }

  @Test
  void changesInAnyFormatTouchOnlyTheirShardAndNeedNoEarlierInput() throws Exception {
    bench.succeed(SHOP.formatted(""));
    Object untouched = identity("1.db");
    byte[] map = bench.read("out/t/partition-map");
    Files.delete(bench.file("orders.csv").toPath());
    String said =
        succeed(
            "--upsert",
            change("orders", "own.csv", "Total;k;item\n1.000,5;1;bun\n"),
            "--upsert",
            change("orders", "comma.csv", "k,item,total\n10,pie,7\n"),
            "--upsert",
            change("orders", "more.jsonl", "{\"k\":1,\"item\":\"egg\",\"total\":0.5}\n"),
            "--by",
            "K, item",
            "--delete",
            change("orders", "keys.txt", "2\n"));
    assertThat(said)
        .contains(
            "1 of 2 shard(s) changed",
            "Rows of orders were matched on k.",
            "orders: 2 row(s) removed and 3 added, leaving 5",
            "A full build would now serve better");
    assertThat(bench.query(0, "SELECT * FROM orders ORDER BY k, item"))
        .containsExactly("1|bun|1000.5", "1|egg|0.5", "10|pie|7.0");
    assertThat(identity("1.db")).isEqualTo(untouched);
    assertThat(bench.read("out/t/partition-map")).isEqualTo(map);
    assertThat(bench.file("out").list()).containsExactly("t");
  }

  @Test
  void aReplicatedTableIsKeptOnceAndReplacedAlone() throws Exception {
    bench.succeed(
        SHOP.formatted(
            "'finalStatements':['CREATE UNIQUE INDEX one ON items (item)','CREATE VIEW cheap AS SELECT * FROM items'],"));
    assertThat(bench.query(0, "SELECT name FROM main.sqlite_schema WHERE tbl_name = 'items'"))
        .isEmpty();
    List<Object> shards = List.of(identity("0.db"), identity("1.db"));
    assertThat(succeed("--replace", change("items", "new.tsv", "pie\t9\n")))
        .contains("0 of 2 shard(s)")
        .doesNotContain("full build");
    assertThat(bench.query(1, "SELECT * FROM items")).containsExactly("pie|9");
    assertThat(List.of(identity("0.db"), identity("1.db"))).isEqualTo(shards);
    assertThat(refusal("--replace", change("items", "twice.tsv", "pie\t1\npie\t2\n")))
        .contains("unique index");
  }

  @Test
  void statementsSeeReplicatedRowsAndThenRuleOutUpdates() throws Exception {
    bench.succeed(
        SHOP.formatted(
            "'finalStatements':['CREATE TABLE priced AS SELECT k, price FROM orders JOIN items USING (item)'],"));
    assertThat(bench.query(1, "SELECT * FROM priced ORDER BY k")).containsExactly("8|3", "9|3");
    assertThat(bench.manifest().tables().get(1).file()).isNotNull();
    assertThat(refusal("--replace", change("items", "new.tsv", "pie\t9\n")))
        .contains("finalStatements[0]", "may derive rows");
  }

  @Test
  void badChangesAreRefusedAndTheFolderStays() throws Exception {
    bench.succeed(SHOP.formatted("'minRows':4,"));
    String good = change("orders", "good.csv", "k;item;total\n1;tea;1\n");
    assertThat(refusal("--upsert", good, "--by", "item"))
        .contains("must include the partition key (k)");
    assertThat(refusal("--upsert", good, "--by", "k,itme")).contains("Did you mean 'item'");
    assertThat(refusal("--by", "k", "--upsert", good)).contains("must follow");
    assertThat(refusal("--upsert", good.replace("orders=", "order=")))
        .contains("Did you mean 'orders'");
    assertThat(refusal("--upsert", change("items", "i.tsv", "tea\t1\n"))).contains("has no key");
    assertThat(refusal("--upsert", change("orders", "bare.csv", "1;tea;1\n2;tea;2\n")))
        .contains("header or a row");
    assertThat(refusal("--upsert", change("orders", "wide.csv", "k;item;total;tax\n1;tea;1;0\n")))
        .contains("tax", "run generate");
    assertThat(refusal("--upsert", change("orders", "part.csv", "k;total\n1;1\n")))
        .contains("whole rows");
    assertThat(refusal("--delete", change("orders", "pairs.csv", "k;item\n1;tea\n")))
        .contains("Make --by and the header agree");
    assertThat(refusal("--replace", change("items", "empty.tsv", ""))).contains("holds nothing");
    assertThat(succeed("--upsert", change("orders", "none.csv", "")))
        .contains("No row was removed or added");
    assertThat(refusal("--upsert", change("orders", "thin.jsonl", "{\"k\":1,\"item\":\"x\"}\n")))
        .contains("no column 'total'");
    assertThat(refusal("--upsert", change("orders", "bad.csv", "k;item;total\nx;tea;1\n")))
        .contains("bad.csv", "line 2");
    assertThat(refusal("--delete", good)).contains("minRows");

    bench.describe(SHOP.formatted("").replace("total:double", "total:double, tax:int"));
    assertThat(refusal("--upsert", good)).contains("The schema of 'orders' has changed");
    bench.describe(SHOP.formatted("'indexes':['item'],"));
    assertThat(refusal("--upsert", good)).contains("other keys, indexes");

    bench.describe(SHOP.formatted(""));
    byte[] damaged = bench.read("out/t/store/0.db");
    damaged[damaged.length - 1] ^= 1;
    bench.write("out/t/store/0.db", damaged);
    assertThat(refusal("--upsert", good)).contains("0.db does not match its checksum");
  }

  @Test
  void timesWithAndWithoutAnOffsetAreNotMatched() throws Exception {
    bench.write("in", "1\t2026-04-01T12:00:00+02:00\n");
    bench.succeed(Workbench.oneTable(1, "k:int, at:timestamp", ""));
    assertThat(
            refusal(
                "--delete",
                change("order", "local.tsv", "1\t2026-04-01 10:00:00\n"),
                "--by",
                "k,at"))
        .contains("cannot be matched on 'at'");
    assertThat(
            succeed(
                "--delete",
                change("order", "utc.tsv", "1\t2026-04-01 10:00:00Z\n"),
                "--by",
                "k,at"))
        .contains("1 row(s) removed");
  }

  @Test
  void aSwapThatWasCutShortTakesOverTheKeptFiles() throws Exception {
    bench.succeed(SHOP.formatted(""));
    Path old = Files.move(bench.file("out/t").toPath(), bench.file("out/.t.old").toPath());
    for (String name : List.of("manifest.json", "partition-map", "store/0.db")) {
      bench.write("out/.t.new/" + name, Files.readAllBytes(old.resolve(name)));
    }
    Files.delete(old.resolve("store/0.db"));
    bench.write("out/.t.new/kept-files", "0.db\n1.db\ntable-0.db");
    succeed("--delete", change("orders", "keys.txt", "k\n9\n"));
    assertThat(bench.query(1, "SELECT k, price FROM orders JOIN items USING (item)"))
        .containsExactly("8|3");
    assertThat(bench.file("out/t").list())
        .containsExactlyInAnyOrder("manifest.json", "partition-map", "store");
  }

  private String change(String table, String file, String text) throws IOException {
    bench.write(file, text);
    return table + "=" + bench.file(file);
  }

  private Object identity(String name) throws IOException {
    return Files.getAttribute(bench.file("out/t/store/" + name).toPath(), "fileKey");
  }

  private String succeed(String... flags) {
    Workbench.Outcome outcome = bench.update(flags);
    assertThat(outcome.exit()).as(outcome.err()).isZero();
    return outcome.out();
  }

  private String refusal(String... flags) throws IOException {
    byte[] before = bench.read("out/t/manifest.json");
    Workbench.Outcome outcome = bench.update(flags);
    assertThat(outcome.exit()).as(outcome.out()).isNotZero();
    assertThat(bench.read("out/t/manifest.json")).isEqualTo(before);
    assertThat(bench.file("out").list()).containsExactly("t");
    return outcome.err();
  }
}
