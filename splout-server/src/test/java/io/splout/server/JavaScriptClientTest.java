package io.splout.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.server.EventTablespace.Described;
import io.splout.server.EventTablespace.Event;
import io.splout.server.Node.Role;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the tests of {@code /splout.js} in Node, on the module as a real QNode serves it. */
class JavaScriptClientTest {
  @TempDir Path folder;

  @Test
  void passesInNode() throws Exception {
    try (TestCluster cluster = new TestCluster(folder)) {
      String url = cluster.start("node", Role.QNODE, Role.DNODE).qnodeUrl();
      String store = SampleTablespace.write(folder.resolve("shop"), 2, "one");
      new TestQNode(url).deploy(DeployRequest.of("shop", store, 1));
      List<Event> events =
          List.of(
              Event.of(1, "2026-06-01", "2026-06-15T09:30:00"),
              Event.of(2, "2026-06-15", "2026-06-15T09:30:00.500000001"),
              Event.of(3, "2026-06-30", "2026-06-15T09:30:00.5"));
      new TestQNode(url)
          .deploy(new EventTablespace(events, List.of()).write(folder, Described.WITH_FORMS));
      Path script = Path.of(getClass().getResource("/clients/splout.test.mjs").toURI());
      Path log = folder.resolve("node.log");
      ProcessBuilder command =
          new ProcessBuilder("node", "--test-reporter=tap", script.toString())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile());
      command.environment().put("QNODE", url);
      // A zone far from UTC shows any date that is read or sent by the machine's clock.
      command.environment().put("TZ", "America/St_Johns");
      Process node = NodeJs.start(command);
      try {
        boolean ended = node.waitFor(60, TimeUnit.SECONDS);
        // A stack trace names the module by its data: URL, which is its whole source.
        String output = Files.readString(log).replaceAll("data:text\\S+", "splout.js");
        assertThat(ended && node.exitValue() == 0).as(output).isTrue();
        assertThat(output).containsPattern("# pass [1-9]");
      } finally {
        node.destroyForcibly();
      }
    }
  }
}
