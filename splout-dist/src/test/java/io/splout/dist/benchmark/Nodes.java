package io.splout.dist.benchmark;

import static org.awaitility.Awaitility.await;

import io.splout.dist.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Splout's servers, as {@code bin/splout} starts them: one process for each command. */
final class Nodes {
  private static final String ADMIN_TOKEN = "the-benchmark-deploys-with-this";

  private final Shell shell;
  private final String name;
  private final List<String> commands;
  private final HttpContender http;
  private final List<Shell.Running> running = new ArrayList<>();

  Nodes(Shell shell, String name, String... commands) {
    this.shell = shell;
    this.name = name;
    this.commands = List.of(commands);
    http =
        new HttpContender(
            name + ", HTTP",
            shell,
            shell.qnodeUrl(),
            query ->
                "/api/query/"
                    + query.tablespace
                    + "?key="
                    + Query.KEY
                    + "&sql="
                    + query.urlEncoded(),
            "result");
  }

  /** Returns one process that wants a token, which its commands have. */
  static Nodes secured(Shell shell, List<String> readTokens) {
    shell.export("SPLOUT_AUTH_ADMIN_TOKEN", ADMIN_TOKEN);
    shell.export("SPLOUT_TOKEN", ADMIN_TOKEN);
    shell.export("SPLOUT_AUTH_READ_TOKENS", String.join(",", readTokens));
    return new Nodes(shell, "`serve`", "serve");
  }

  HttpContender http() {
    return http;
  }

  Pgbench pgbench(Path programs, String protocol) {
    String server = "postgresql://127.0.0.1:" + shell.port("QNODE") + "/";
    return new Pgbench(name + ", pgbench " + protocol, shell, programs, server::concat, protocol);
  }

  /** Drops the DNode's shards from the system's cache. */
  void evictShards() throws Exception {
    shell
        .run(
            "sh",
            "-c",
            "sync && find data -name '*.db' -exec dd if={} iflag=nocache count=0 status=none ';'")
        .succeeded();
  }

  /** Returns the processor time of each thread of the last process, in the system's ticks. */
  Map<Path, Long> threadTicks() throws IOException {
    Map<Path, Long> ticks = new HashMap<>();
    long pid = running.get(running.size() - 1).process().pid();
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
      for (Path thread : threads.toList()) {
        try {
          // After the thread's name, the twelfth and thirteenth fields are its user and system
          // time.
          String[] fields =
              Files.readString(thread.resolve("stat")).replaceFirst(".*\\) ", "").split(" ");
          ticks.put(thread, Long.parseLong(fields[11]) + Long.parseLong(fields[12]));
        } catch (IOException ended) {
          ticks.remove(thread);
        }
      }
    }
    return ticks;
  }

  /** Returns the seconds until all said that they were ready. */
  double start() throws Exception {
    double seconds =
        Workbench.seconds(
            () -> {
              for (String command : commands) {
                Shell.Running node = shell.startSplout(command);
                running.add(node);
                await()
                    .atMost(Duration.ofSeconds(60))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> node.out().contains("\n") || !node.process().isAlive());
              }
              return null;
            });
    running.forEach(Shell.Running::ready);
    return seconds;
  }

  /** Returns the seconds that the whole command took. */
  double deploy(Path tablespace) throws Exception {
    return Workbench.seconds(
        () ->
            shell
                .splout(
                    "deploy",
                    "-q",
                    shell.qnodeUrl(),
                    "-root",
                    tablespace.getParent().toString(),
                    "-ts",
                    tablespace.getFileName().toString())
                .succeeded());
  }

  void stop() throws InterruptedException {
    while (!running.isEmpty()) {
      Shell.Running node = running.remove(running.size() - 1);
      node.process().destroy();
      node.finish();
    }
  }
}
