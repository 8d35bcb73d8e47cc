package io.splout.server.command;

import io.splout.cli.CommonOptions;
import io.splout.server.Node;
import io.splout.server.auth.Credentials;
import io.splout.server.command.demo.Example;
import io.splout.server.process.Folders;
import io.splout.server.process.LockedFolder;
import io.splout.settings.Keys;
import io.splout.settings.Setting;
import io.splout.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * {@code splout demo} takes an example from raw data to query results. It runs on a cluster of its
 * own, which starts empty each time.
 */
@Command(name = "demo", description = "Runs an example from end to end, and keeps serving it.")
final class DemoCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "NAME",
      arity = "0..1",
      description = "A folder under tablespaces/ (default: retail).")
  private String name = "retail";

  @Option(names = "--exit", description = "Stops after the query.")
  private boolean exit;

  @Mixin private CommonOptions common;
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    ServerLogs.configure(common.verbose());
    Settings settings = common.settings();
    Example example = Example.find(settings.home().resolve("tablespaces"), name);
    try (LockedFolder demo = LockedFolder.open(settings.dataDir().resolve("demo"), "data.dir")) {
      Path work = demo.path().resolve("work");
      Folders.delete(work);
      example.copyTo(work);
      Settings own = isolated(settings, work);
      Optional<String> token = own.get(Keys.ADMIN_TOKEN);
      Node node = Node.start(own, Set.of(Node.Role.values()));
      Foreground.closeOnSignal(node);
      int count = example.steps().size() + 2 + example.queries().size();
      try (Subprocesses commands =
          new Subprocesses(
              settings.home(),
              common.verbose(),
              process -> {
                process.directory(work.toFile()).redirectErrorStream(true);
                token.ifPresent(admin -> process.environment().put("SPLOUT_TOKEN", admin));
              })) {
        String answers =
            run(
                example,
                new DemoSteps(commands, count, common.verbose(), spec.commandLine().getErr()),
                node);
        String access = token.map(admin -> accessNote(admin, settings)).orElse("");
        spec.commandLine()
            .getOut()
            .println(answers + access + invitation(example, node.qnodeUrl(), token.isPresent()));
      }
      return exit ? 0 : Foreground.awaitSignal();
    }
  }

  /** Runs every step, and returns the queries' answers. */
  private String run(Example example, DemoSteps steps, Node node)
      throws IOException, InterruptedException {
    String url = node.qnodeUrl();
    for (Example.Step step : example.steps()) {
      steps.run(step.title(), step.run());
    }
    steps.run(
        "Generating SQLite shards with MapReduce",
        List.of("generate", "-tf", Example.DESCRIPTOR, "-o", "out"));
    node.awaitReady();
    steps.run(
        "Deploying them to the DNode",
        List.of("deploy", "-q", url, "-root", "out", "-ts", example.tablespace()));
    StringBuilder answers = new StringBuilder();
    for (Example.DemoQuery query : example.queries()) {
      List<String> words = List.of("query", "-q", url, example.tablespace(), query.sql());
      answers.append("%n%s:%n%n%s".formatted(query.title(), steps.run("Asking the QNode", words)));
    }
    return answers.toString();
  }

  /** The admin token is written out only if the demo made it up. */
  private static String accessNote(String adminToken, Settings given) {
    return "\nA key for customers' tokens is set, so every query needs a token. "
        + (given.get(Keys.ADMIN_TOKEN).isPresent()
            ? "Set SPLOUT_TOKEN to auth.admin.token.\n"
            : "The admin's, for this run, is:\n\n  export SPLOUT_TOKEN=" + adminToken + "\n");
  }

  private String invitation(Example example, String url, boolean needsToken) {
    StringBuilder text = new StringBuilder("\n");
    text.append(
        exit ? "Without --exit, it keeps serving, and these work" : "Serving until Ctrl-C. Try");
    text.append(":\n\n  Console  ").append(url).append("/\n");
    example.pages().forEach((title, path) -> text.append("  " + title + "  " + url + path + "\n"));
    text.append("\n  ")
        .append(PsqlLine.command(url, example.tablespace(), needsToken))
        .append("\n");
    String sql = example.queries().get(0).sql().replace("'", "'\\''");
    text.append("\n  curl -G ").append(url).append("/api/sql/").append(example.tablespace());
    text.append(needsToken ? " -H \"Authorization: Bearer $SPLOUT_TOKEN\"" : "");
    return text.append(" \\\n    --data-urlencode 'sql=").append(sql).append("'\n").toString();
  }

  /**
   * Returns settings for a private cluster, so that the demo never touches the cluster that the
   * user's settings describe. It has access control only if those have a key for customers' tokens.
   */
  private Settings isolated(Settings settings, Path work) {
    Map<String, String> values = new HashMap<>();
    values.put(Keys.DATA_DIR.key(), work.resolve("cluster").toString());
    for (Setting<Integer> setting :
        List.of(Keys.QNODE_PORT, Keys.DNODE_PORT, Keys.ZOOKEEPER_EMBEDDED_PORT)) {
      int port = settings.get(setting);
      if (!isFree(port)) {
        spec.commandLine()
            .getErr()
            .printf("Port %d (%s) is taken, so the demo uses a free one.%n", port, setting.key());
        port = 0;
      }
      values.put(setting.key(), Integer.toString(port));
    }
    if (Credentials.acceptCustomers(settings)) {
      for (Setting<Optional<String>> setting :
          List.of(Keys.JWT_SECRET, Keys.JWT_PUBLIC_KEY, Keys.ADMIN_TOKEN)) {
        settings.get(setting).ifPresent(value -> values.put(setting.key(), value));
      }
    }
    return AdminToken.ensuredIn(Settings.of(values));
  }

  private static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
