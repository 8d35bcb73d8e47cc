package io.splout.dist.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.dist.Shell;
import io.splout.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;

/** Times {@code generate} as a whole command, against an identity job and PostgreSQL's load. */
final class Builds {
  static final int SHARDS = 4;

  private final Shell shell;
  private final Path scratch;
  private final Data data;
  private final Report report;

  Builds(Workbench bench, Data data, Report report) throws IOException {
    String name = "builds-" + UUID.randomUUID();
    shell = bench.shell(name);
    scratch = bench.path(name);
    this.data = data;
    this.report = report;
  }

  Path folder(String tablespace) {
    return scratch.resolve("out").resolve(tablespace);
  }

  double generate(String tablespace) throws Exception {
    return generate(tablespace, SHARDS);
  }

  double generate(String tablespace, int shards) throws Exception {
    return tablespace.equals(Data.COUPONS)
        ? generate(tablespace, shards, List.of(data.purchases()), List.of(data.products()))
        : generate(tablespace, shards, List.of(data.documents(), data.events()), List.of());
  }

  double generate(
      String tablespace, int shards, List<Data.Table> partitioned, List<Data.Table> replicated)
      throws Exception {
    return build(tablespace, shards, describe(true, partitioned), describe(false, replicated));
  }

  void generateIndexed(String tablespace, Data.Table table, String index) throws Exception {
    List<Map<String, Object>> described = describe(true, List.of(table));
    described.get(0).put("indexes", List.of(index));
    build(tablespace, SHARDS, described, List.of());
  }

  private double build(String tablespace, int shards, List<?> partitioned, List<?> replicated)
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
    return timed(() -> shell.splout("generate", "-tf", "tablespace.json", "-o", "out").succeeded());
  }

  void compare(Optional<Postgres> postgres, int rounds) throws Exception {
    Report.Rounds ours = new Report.Rounds();
    Report.Rounds identity = new Report.Rounds();
    Report.Rounds loads = new Report.Rounds();
    for (int round = 0; round < rounds; round++) {
      ours.add(generate(Data.COUPONS));
      identity.add(identityJob());
      if (postgres.isPresent()) {
        shell.run("sync").succeeded();
        loads.add(postgres.get().loadCoupons());
      }
    }
    report.ratio(
        "`generate`", "%.1f s", ours.median(), "identity job", identity.median(), false, 1.25);
    report.ratio(
        "`generate`",
        "%.1f s",
        ours.median(),
        "PostgreSQL's COPY, index and CLUSTER",
        loads.median(),
        false,
        1);
  }

  private double identityJob() throws Exception {
    Workbench.progress("Running the identity job");
    Path target = Shell.HOME.resolve("splout-hadoop/target");
    String ownClasses =
        Path.of(IdentityJob.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .toString();
    String classpath =
        String.join(
            ":",
            ownClasses,
            target.resolve("classes").toString(),
            Files.readString(target.resolve("classpath")).strip());
    Path input = data.file(data.purchases());
    Path output = scratch.resolve("identity");
    double seconds =
        timed(
            () ->
                shell
                    .run(
                        Workbench.JAVA,
                        "-XX:+UseParallelGC",
                        "-cp",
                        classpath,
                        IdentityJob.class.getName(),
                        input.toString(),
                        output.toString())
                    .succeeded());
    long written = 0;
    for (int part = 0; part < SHARDS; part++) {
      written += Files.size(output.resolve("rows/part-r-%05d".formatted(part)));
    }
    assertThat(written).as("bytes that the identity job wrote").isEqualTo(Files.size(input));
    Workbench.delete(output);
    return seconds;
  }

  /** No command pays for what an earlier one left unwritten. */
  private double timed(Callable<?> command) throws Exception {
    shell.run("sync").succeeded();
    return Workbench.seconds(command);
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
