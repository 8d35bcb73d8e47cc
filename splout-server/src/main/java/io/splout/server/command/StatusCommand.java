package io.splout.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.cli.CommandRunner;
import io.splout.cli.CommonOptions;
import io.splout.cli.QNodeOptions;
import io.splout.client.SploutClient;
import io.splout.json.Json;
import io.splout.manifest.TablespaceLayout;
import io.splout.server.command.status.ClusterReport;
import io.splout.server.command.status.QueryReport;
import io.splout.wire.ClusterStatus;
import io.splout.wire.QueryStatistics;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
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
      List<QueryStatistics> statistics =
          names.stream()
              .map(
                  name -> client.get("/api/tablespace/" + name + "/queries", QueryStatistics.class))
              .toList();
      if (json) {
        out.println(new String(Json.write(statistics), UTF_8));
      } else {
        QueryReport.print(statistics, out);
      }
    } else if (json) {
      out.println(new String(Json.write(status), UTF_8));
    } else {
      ClusterReport.print(status, out);
    }
    out.flush();
    return status.health() == ClusterStatus.Health.UNAVAILABLE ? CommandRunner.FAILED : 0;
  }
}
