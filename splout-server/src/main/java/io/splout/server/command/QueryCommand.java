package io.splout.server.command;

import io.splout.cli.CommonOptions;
import io.splout.cli.QNodeOptions;
import io.splout.client.Query;
import io.splout.client.Result;
import io.splout.error.SploutException;
import io.splout.server.command.output.QueryFormat;
import io.splout.server.command.output.QueryRows;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * {@code splout query} sends one query to a QNode, prints the rows, and then says which shards
 * answered.
 */
@Command(
    name = "query",
    description = "Runs a query, and says on standard error which shards answered.",
    sortOptions = false)
public final class QueryCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "TABLESPACE", description = "A deployed tablespace.")
  private String tablespace;

  @Parameters(index = "1", paramLabel = "SQL", description = "One read-only SQLite statement.")
  private String sql;

  @Mixin private QNodeOptions qnodes;

  @Option(
      names = "--key",
      paramLabel = "K",
      description =
          "Asks only this key's shard, where the QNode would find the shards from the SQL."
              + " Repeat it for each field of a composite key.")
  private List<String> key = new ArrayList<>();

  @Option(
      names = "--partition",
      paramLabel = "N",
      description = "A shard's number, or 'random', in place of a key.")
  private @Nullable String partition;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv (safe in a spreadsheet), exact-csv or json.")
  private QueryFormat format = QueryFormat.TABLE;

  @Mixin private CommonOptions common;
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    if (partition != null && !key.isEmpty()) {
      throw SploutException.usage("Give --key or --partition, not both.");
    }
    Query query = Query.of(tablespace, sql);
    query = partition == null ? query.key(key.toArray()) : query.partition(partition);
    Result result = qnodes.client(common.settings()).query(query);
    PrintWriter out = spec.commandLine().getOut();
    long changed = format.print(QueryRows.of(result), out);
    out.flush();
    PrintWriter err = spec.commandLine().getErr();
    err.println(routeOf(result));
    if (changed > 0) {
      err.printf(
          "Changed %s value%s to be safe in a spreadsheet or terminal."
              + " --format exact-csv changes none.%n",
          changed, changed == 1 ? "" : "s");
    }
    return 0;
  }

  private String routeOf(Result result) {
    List<Integer> shards = result.shards();
    if (shards.isEmpty()) {
      return "This token is not told which shards answered.";
    }
    return switch (result.route()) {
      case KEY -> "Shard %s, chosen by the key.".formatted(shards.get(0));
      case PARTITION -> "Shard %s, as asked.".formatted(shards.get(0));
      case SQL -> "Shard %s, found from the SQL.".formatted(shards.get(0));
      case ANY ->
          "Shard %s, %s."
              .formatted(shards.get(0), partition == null ? "as any would do" : "picked at random");
      case MERGED ->
          "Merged from %s shard%s.".formatted(shards.size(), shards.size() == 1 ? "" : "s");
    };
  }
}
