package io.splout.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.cli.CommandRunner;
import io.splout.cli.CommonOptions;
import io.splout.cli.QNodeOptions;
import io.splout.client.SploutClient;
import io.splout.json.Json;
import io.splout.manifest.TablespaceLayout;
import io.splout.server.command.QueryRows.Cell;
import io.splout.server.command.QueryRows.CellKind;
import io.splout.wire.ClusterStatus;
import io.splout.wire.DeployStatus;
import io.splout.wire.QueryStatistics;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * {@code splout status} prints the cluster's health, nodes, tablespaces and deploys on one screen.
 */
@Command(
    name = "status",
    description = "Shows the cluster. Exits with 1 if some shards cannot be queried.")
final class StatusCommand implements Callable<Integer> {
  private static final int DEPLOYS_SHOWN = 5;
  private static final int SHAPES_SHOWN = 20;

  @Option(names = "--json", description = "Prints the QNode's answer as JSON.")
  private boolean json;

  @Option(
      names = "--queries",
      arity = "0..1",
      paramLabel = "TABLESPACE",
      fallbackValue = "",
      description =
          "Shows the costliest shapes of query on one QNode, of this tablespace or of each.")
  private @Nullable String queries;

  @Mixin private QNodeOptions qnodes;
  @Mixin private CommonOptions common;
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    SploutClient client = qnodes.client(common.settings());
    ClusterStatus status = client.get("/api/cluster", ClusterStatus.class);
    PrintWriter out = spec.commandLine().getOut();
    if (queries != null) {
      List<String> names =
          queries.isEmpty()
              ? status.tablespaces().stream().map(t -> t.name()).toList()
              : List.of(TablespaceLayout.checkName(queries));
      printQueries(
          names.stream()
              .map(
                  name -> client.get("/api/tablespace/" + name + "/queries", QueryStatistics.class))
              .toList(),
          out);
    } else if (json) {
      out.println(new String(Json.write(status), UTF_8));
    } else {
      print(status, out);
    }
    out.flush();
    return status.health() == ClusterStatus.Health.UNAVAILABLE ? CommandRunner.FAILED : 0;
  }

  private static void print(ClusterStatus status, PrintWriter out) throws IOException {
    out.println("The cluster is " + lower(status.health()) + ".");
    status.problems().forEach(problem -> out.println("  " + problem));
    table(
        out,
        List.of("qnode", "role"),
        status.qnodes(),
        name -> List.of(name, name.equals(status.qnodes().get(0)) ? "controller" : "standby"));
    table(
        out,
        List.of("dnode", "zone", "state", "shards", "bytes"),
        status.dnodes(),
        d -> List.of(d.name(), d.zone(), lower(d.state()), d.shards(), d.bytes()));
    table(
        out,
        List.of("tablespace", "version", "deployed", "shards", "copies", "bytes", "other versions"),
        status.tablespaces(),
        t ->
            List.of(
                t.name(),
                "" + t.version(),
                time(t.createdAt()),
                t.shards(),
                t.replication(),
                t.bytes(),
                t.versions().stream()
                    .filter(v -> v != t.version())
                    .map(String::valueOf)
                    .collect(Collectors.joining(" "))));
    List<ClusterStatus.Deploy> deploys =
        status.deploys().stream()
            .filter(
                d ->
                    d.status().state() == DeployStatus.State.RUNNING
                        || status.deploys().indexOf(d) < DEPLOYS_SHOWN)
            .toList();
    table(
        out,
        List.of("deploy", "started", "tablespaces", "state", "note"),
        deploys,
        d ->
            List.of(
                "" + d.status().version(),
                time(d.startedAt()),
                String.join(" ", d.status().tablespaces()),
                lower(d.status().state()),
                note(d.status())));
  }

  private void printQueries(List<QueryStatistics> tablespaces, PrintWriter out) throws IOException {
    if (json) {
      out.println(new String(Json.write(tablespaces), UTF_8));
      return;
    }
    if (tablespaces.isEmpty()) {
      out.println("No tablespace is deployed.");
    }
    String gap = "";
    for (QueryStatistics statistics : tablespaces) {
      List<QueryStatistics.Shape> shapes = statistics.shapes();
      out.printf(
          "%sQueries of %s on the QNode %s since %s:%s%n",
          gap,
          statistics.tablespace(),
          statistics.qnode(),
          time(statistics.since()),
          shapes.isEmpty() ? " none has run." : "");
      table(
          out,
          List.of(
              "calls",
              "total ms",
              "p99 ms",
              "rows",
              "errors",
              "route",
              "scans",
              "add to indexes",
              "sql"),
          shapes.stream().limit(SHAPES_SHOWN).toList(),
          StatusCommand::shapeRow);
      if (shapes.size() > SHAPES_SHOWN) {
        out.printf(
            "%d more shapes took less time. --json lists them.%n", shapes.size() - SHAPES_SHOWN);
      }
      if (statistics.refused() > 0) {
        out.println("Refused before they had a shape: " + statistics.refused());
      }
      gap = System.lineSeparator();
    }
  }

  private static List<Object> shapeRow(QueryStatistics.Shape shape) {
    List<String> scans = Objects.requireNonNullElse(shape.scans(), List.of("unknown"));
    return List.of(
        shape.calls(),
        shape.totalMillis(),
        shape.p99Millis(),
        shape.rows(),
        shape.errors(),
        String.join(" ", shape.routes().keySet()),
        scans.isEmpty() ? "no" : String.join(" ", scans),
        shape.indexes().stream()
            .map(index -> index.table() + ": \"" + index.entry() + "\"")
            .collect(Collectors.joining("; ")),
        (shape.customer() ? "(customers) " : "") + shape.sql());
  }

  private static String note(DeployStatus deploy) {
    DeployStatus.Checking check = deploy.checking();
    if (check != null) {
      return "check %d of %d: %s".formatted(check.number(), check.checks(), check.name());
    }
    return deploy.state() != DeployStatus.State.RUNNING
        ? deploy.message().replaceAll("\\n *", " ")
        : "%d of %d copies"
            .formatted(
                deploy.dnodes().stream().mapToInt(DeployStatus.Progress::shardsDone).sum(),
                deploy.dnodes().stream().mapToInt(DeployStatus.Progress::shards).sum());
  }

  private static <T> void table(
      PrintWriter out, List<String> columns, List<T> items, Function<T, List<Object>> row)
      throws IOException {
    if (!items.isEmpty()) {
      out.println();
      List<List<Cell>> rows =
          items.stream()
              .map(item -> row.apply(item).stream().map(StatusCommand::cell).toList())
              .toList();
      QueryFormat.TABLE.print(new QueryRows(columns, rows), out);
    }
  }

  private static Cell cell(Object value) {
    if (value instanceof Double real) {
      return new Cell(CellKind.NUMBER, String.format(Locale.ROOT, "%,.2f", real));
    }
    return value instanceof Number number
        ? new Cell(CellKind.NUMBER, String.format(Locale.ROOT, "%,d", number.longValue()))
        : new Cell(CellKind.TEXT, value.toString());
  }

  private static String time(long millis) {
    return Instant.ofEpochSecond(millis / 1000).toString();
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
