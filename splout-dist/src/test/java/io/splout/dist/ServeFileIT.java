package io.splout.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a file to the answer of the printed curl line. */
class ServeFileIT {
  @TempDir Path folder;

  @Test
  void anUnknownKeyListsTheColumnsAndStartsNothing() throws Exception {
    Files.writeString(folder.resolve("towns.csv"), "zip,town\n00601,Adjuntas\n");
    try (Shell shell = new Shell(folder)) {
      Shell.Result result = shell.splout("serve", "towns.csv", "--key", "id");
      assertThat(result.err()).contains("are: zip, town.").doesNotContain("ZooKeeper");
      assertThat(result.exit()).isEqualTo(2);
      Shell.Result keyless = shell.splout("serve", "towns.csv");
      assertThat(keyless.err()).contains("zip", "town", "Give --key").doesNotContain("Generating");
      assertThat(keyless.exit()).isEqualTo(2);
    }
  }

  @Test
  @Tag("slow")
  void thePrintedLineWorksAndASecondRunReplacesTheVersion() throws Exception {
    try (Shell shell = new Shell(folder)) {
      assertThat(serveAndAsk(shell, "Zip;town;n\n00601;O'Neil;1\n", "Deploying order"))
          .contains("[\"Zip\",\"town\",\"n\"]", "[[\"00601\",\"O'Neil\",1]]");
      assertThat(
              serveAndAsk(
                  shell,
                  "zip,town\n7,\"it's $HOME `a` \"\"&+%\\!\"\n",
                  "the column order.n is gone (forced)"))
          .contains("[[7,\"it's $HOME `a` \\\"&+%\\\\!\"]]");
    }
  }

  /** The table is named by a keyword. */
  private String serveAndAsk(Shell shell, String text, String progress) throws Exception {
    Path file = Files.writeString(folder.resolve("Order.CSV"), text);
    Shell.Running serve = shell.startSplout("serve", "Order.CSV", "--key", "ZIP", "--key", "town");
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> serve.out().matches("(?s).*curl .*\n") || !serve.process().isAlive());
    assertThat(serve.out())
        .as(serve.err())
        .contains("Console  " + shell.qnodeUrl() + "/")
        .contains("  psql postgresql://127.0.0.1:" + shell.port("QNODE") + "/order\n")
        .contains(Files.readString(folder.resolve("data/served/order.json")));
    assertThat(folder.resolve("data/served/scratch")).doesNotExist();
    assertThat(serve.err()).contains(progress);
    assertThat(file).hasContent(text);
    String curl = serve.out().substring(serve.out().indexOf("curl "));
    String answer = shell.run("sh", "-c", curl).succeeded();
    serve.process().destroy();
    serve.finish();
    return answer;
  }
}
