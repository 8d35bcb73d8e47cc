package io.splout.server.qnode.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.server.Node;
import io.splout.server.TestCluster;
import io.splout.testing.Processes;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds 2,000 idle sessions on a node in a process of its own, whose heap is 256 MB. */
@Tag("slow")
class IdleConnectionsTest {
  private static final int CONNECTIONS = 2000;
  private static final String MARK = "REPORT";

  /** Runs a node. It prints its port, and then its heap and threads for each byte of input. */
  public static final class Server {
    private Server() {}

    public static void main(String[] args) throws Exception {
      try (TestCluster cluster = new TestCluster(Path.of(args[0]))) {
        Node node = cluster.start("node", Node.Role.QNODE, Node.Role.DNODE);
        System.out.println(MARK + " " + RawClient.portOf(node));
        while (System.in.read() >= 0) {
          ManagementFactory.getMemoryMXBean().gc();
          long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
          int threads = ManagementFactory.getThreadMXBean().getThreadCount();
          System.out.println(MARK + " " + heap + " " + threads);
        }
      }
    }
  }

  @Test
  void idleSessionsHoldNoThreadsAndLittleHeap(@TempDir Path folder) throws Exception {
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                Server.class.getName(),
                folder.toString())
            .redirectError(folder.resolve("server.log").toFile())
            .start();
    List<RawClient> clients = new ArrayList<>();
    try (Scanner output = new Scanner(server.getInputStream(), UTF_8)) {
      output.findWithinHorizon(MARK, 0);
      int port = output.nextInt();
      String source = SampleTablespace.write(folder.resolve("shop"), 2, "one");
      new TestQNode("http://127.0.0.1:" + port).deploy(DeployRequest.of("shop", source, 1));
      long[] before = usage(server, output);

      while (clients.size() < CONNECTIONS) {
        RawClient client = RawClient.open(port, "shop");
        clients.add(client);
        client.parse("s", "SELECT label FROM items WHERE key = $1");
        assertThat(client.bind("", "s", "k01").execute("", 0).sync()).contains("D[one]");
      }

      long[] after = usage(server, output);
      assertThat((after[0] - before[0]) / CONNECTIONS).as("bytes each").isLessThan(10_000);
      assertThat(after[1] - before[1]).as("more threads").isLessThan(50);
      for (RawClient client : clients) {
        assertThat(client.bind("", "s", "k99").execute("", 0).sync()).contains("D[one]");
      }
    } finally {
      Processes.kill(server);
      for (RawClient client : clients) {
        client.close();
      }
    }
  }

  private static long[] usage(Process server, Scanner output) throws IOException {
    server.getOutputStream().write('?');
    server.getOutputStream().flush();
    output.findWithinHorizon(MARK, 0);
    return new long[] {output.nextLong(), output.nextLong()};
  }
}
