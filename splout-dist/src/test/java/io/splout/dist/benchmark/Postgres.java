package io.splout.dist.benchmark;

import io.splout.dist.Shell;
import io.splout.testing.RealPostgres;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A PostgreSQL server of the run's own, on loopback, with a random password. */
record Postgres(Shell shell, Path programs, Data data) {
  static Optional<Postgres> start(Workbench bench, Data data) throws Exception {
    Optional<Path> programs = RealPostgres.findPrograms();
    if (programs.isEmpty()) {
      return Optional.empty();
    }
    Shell shell = bench.shell("postgres");
    Path folder = bench.path("postgres");
    RealPostgres server =
        RealPostgres.start(
            programs.get(),
            folder,
            "shared_buffers = 2GB",
            "maintenance_work_mem = 512MB",
            "max_wal_size = 8GB");
    bench.own(server);
    server.environment().forEach(shell::export);
    return Optional.of(new Postgres(shell, programs.get(), data));
  }

  String version() throws Exception {
    return sql("SHOW server_version").strip();
  }

  void loadCoupons() throws Exception {
    load(data.purchases(), data.products());
  }

  void load(Data.Table... tables) throws Exception {
    Workbench.progress("Loading PostgreSQL");

    for (Data.Table table : tables) {
      String name = table.name();
      sql("DROP TABLE IF EXISTS " + name, table.create());
      String copy =
          "COPY %s FROM '%s'".formatted(name, data.file(table).toString().replace("'", "''"));
      sql(copy, table.index(), "CLUSTER %s USING %1$s_key".formatted(name));
      // This runs now, so that no background work falls into a later measure.
      sql("VACUUM ANALYZE " + name);
    }
    sql("CHECKPOINT");
  }

  /** Runs a query repeatedly on one connection, and reads psql's time for each round. */
  Stages.Timed time(String query, int warmUpRuns, int rounds) throws Exception {
    List<String> statements = new ArrayList<>(List.of("\\timing on"));
    statements.addAll(Collections.nCopies(warmUpRuns + rounds, query));
    List<String> lines = sql(statements.toArray(String[]::new)).lines().toList();
    String label = "Time: ";
    Report.Rounds millis = new Report.Rounds();
    lines.stream()
        .filter(line -> line.startsWith(label))
        .skip(warmUpRuns)
        .forEach(line -> millis.add(Double.parseDouble(line.split(" ", -1)[1].replace(',', '.'))));
    return new Stages.Timed(
        lines.stream().takeWhile(line -> !line.startsWith(label)).toList(), millis);
  }

  /** Takes pgbench's name of a protocol: {@code simple} or {@code prepared}. */
  Pgbench through(String protocol) {
    return new Pgbench(
        "PostgreSQL, " + protocol, shell, programs, tablespace -> "postgres", protocol);
  }

  String sql(String... statements) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("-XqAt", "-F\t", "-vON_ERROR_STOP=1"));
    Stream.of(statements).forEach(statement -> arguments.add("--command=" + statement));
    return shell
        .run(programs.resolve("psql").toString(), arguments.toArray(String[]::new))
        .succeeded();
  }
}
