package io.splout.dist.benchmark;

import io.splout.dist.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A server under load from pgbench, which is PostgreSQL or Splout.
 *
 * @param address gives the connection string of the database that holds a tablespace's tables
 * @param protocol pgbench's name for it: {@code simple} or {@code prepared}
 */
record Pgbench(
    String name, Shell shell, Path programs, UnaryOperator<String> address, String protocol)
    implements Contender {

  @Override
  public List<String> answer(Query query, int key) throws Exception {
    return rows(query.tablespace, query.sql(key));
  }

  List<String> rows(String tablespace, String sql) throws Exception {
    String psql = programs.resolve("psql").toString();
    return shell
        .run(psql, "-XqAt", "-F\t", "--command=" + sql, address.apply(tablespace))
        .succeeded()
        .lines()
        .toList();
  }

  @Override
  public Load load(Query query, int keys, int seconds) throws Exception {
    return new Load(rate(query, keys, Workbench.CONNECTIONS, seconds), 0);
  }

  double rate(Query query, int keys, int connections, int seconds) throws Exception {
    String script = "\\set key random(0, %d)\n%s;\n".formatted(keys - 1, query.sql(":key"));
    return rate(query.tablespace, script, connections, "--time=" + seconds);
  }

  /**
   * Returns how often the script ran in a second. Any failed query makes pgbench exit with an
   * error.
   *
   * @param length the option that says for how long or how often it runs
   */
  double rate(String tablespace, String script, int connections, String length) throws Exception {
    Path file = Files.writeString(Files.createTempFile("splout-benchmark", ".sql"), script);
    try {
      String out =
          shell
              .run(
                  programs.resolve("pgbench").toString(),
                  "--no-vacuum",
                  "--protocol=" + protocol,
                  "--client=" + connections,
                  "--jobs=" + Math.min(connections, Workbench.LOAD_THREADS),
                  length,
                  "--file=" + file,
                  address.apply(tablespace))
              .succeeded();
      return Double.parseDouble(out.replaceFirst("(?s).*tps = ([\\d.]+).*", "$1"));
    } finally {
      Files.delete(file);
    }
  }
}
