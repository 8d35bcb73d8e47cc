package io.splout.dist.benchmark;

import io.splout.dist.Shell;
import io.splout.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Builds the tablespaces that the queries read. */
final class Builds {
  static final int SHARDS = 4;

  private final Shell shell;
  private final Path scratch;
  private final Data data;

  Builds(Workbench bench, Data data) throws IOException {
    String name = "builds-" + UUID.randomUUID();
    shell = bench.shell(name);
    scratch = bench.path(name);
    this.data = data;
  }

  Path folder(String tablespace) {
    return scratch.resolve("out").resolve(tablespace);
  }

  void generate(String tablespace) throws Exception {
    generate(tablespace, SHARDS);
  }

  void generate(String tablespace, int shards) throws Exception {
    if (tablespace.equals(Data.COUPONS)) {
      generate(tablespace, shards, List.of(data.purchases()), List.of(data.products()));
    } else {
      generate(tablespace, shards, List.of(data.documents(), data.events()), List.of());
    }
  }

  void generate(
      String tablespace, int shards, List<Data.Table> partitioned, List<Data.Table> replicated)
      throws Exception {
    build(tablespace, shards, describe(true, partitioned), describe(false, replicated));
  }

  void generateIndexed(String tablespace, Data.Table table, String index) throws Exception {
    List<Map<String, Object>> described = describe(true, List.of(table));
    described.get(0).put("indexes", List.of(index));
    build(tablespace, SHARDS, described, List.of());
  }

  /** Makes the next version of the tablespace that was generated last. */
  void update(String... flags) throws Exception {
    List<String> arguments =
        new ArrayList<>(List.of("update", "-tf", "tablespace.json", "-o", "out"));
    arguments.addAll(List.of(flags));
    shell.splout(arguments.toArray(String[]::new)).succeeded();
  }

  private void build(String tablespace, int shards, List<?> partitioned, List<?> replicated)
      throws Exception {
    Workbench.progress("Generating %s, %,d shards", tablespace, shards);
    Map<String, Object> descriptor =
        Map.of(
            "name",
            tablespace,
            "nPartitions",
            shards,
            "partitionedTables",
            partitioned,
            "replicateAllTables",
            replicated);
    Files.write(scratch.resolve("tablespace.json"), Json.write(descriptor));
    Workbench.delete(folder(tablespace));
    shell.splout("generate", "-tf", "tablespace.json", "-o", "out").succeeded();
  }

  private List<Map<String, Object>> describe(boolean partitioned, List<Data.Table> tables) {
    List<Map<String, Object>> described = new ArrayList<>();
    for (Data.Table table : tables) {
      Map<String, Object> fields =
          new HashMap<>(
              Map.of(
                  "name",
                  table.name(),
                  "schema",
                  table.schema(),
                  "tableInputs",
                  List.of(Map.of("paths", List.of(data.file(table).toString())))));
      if (partitioned) {
        fields.put("partitionFields", table.key());
      }
      described.add(fields);
    }
    return described;
  }
}
