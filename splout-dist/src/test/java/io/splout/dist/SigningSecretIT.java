package io.splout.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the commands that deploy to their own node, when only {@code auth.jwt.secret} is set. */
@Tag("slow")
class SigningSecretIT {
  @TempDir Path folder;

  @Test
  void aServedFileTakesCustomersTokens() throws Exception {
    Files.writeString(folder.resolve("towns.csv"), "zip,town\n00601,Adjuntas\n601,Elsewhere\n");
    try (Shell shell = new Shell(folder)) {
      assertThat(serve(shell, "serve", "towns.csv", "--key", "zip")).contains("$SPLOUT_TOKEN");
      String sql = "SELECT town FROM towns";
      assertThat(shell.splout("query", "towns", sql).err()).contains("needs a token");
      useToken(shell, "token --tablespace towns --where towns.zip=00601");
      assertThat(shell.splout("query", "towns", sql, "--format", "csv").succeeded().lines())
          .containsExactly("town", "Adjuntas");
      useToken(shell, "token --tablespace towns --where towns.town=Elsewhere");
      Shell.Result unkeyed = shell.splout("query", "towns", sql);
      assertThat(unkeyed.succeeded()).contains("Elsewhere").doesNotContain("Adjuntas");
      assertThat(unkeyed.err()).contains("not told which shards");
    }
  }

  @Test
  void theDemoTakesTheTokenOfItsReadme() throws Exception {
    try (Shell shell = new Shell(folder)) {
      String out = serve(shell, "demo");
      shell.export("SPLOUT_TOKEN", out.replaceFirst("(?s).*export SPLOUT_TOKEN=(\\w+).*", "$1"));
      assertThat(shell.run("sh", "-c", out.substring(out.indexOf("curl "))).succeeded())
          .contains("\"rows\":[[");
      String command =
          "token --tablespace retail_example --where client_id=7 --table promotional_products";
      String sql = "SELECT DISTINCT client_id FROM retail_top_categories";
      assertThat(Files.readString(Shell.HOME.resolve("tablespaces/retail/README.md")))
          .contains(command, sql);
      useToken(shell, command);
      assertThat(
              shell.splout("query", "retail_example", sql, "--format", "csv").succeeded().lines())
          .containsExactly("client_id", "7");
    }
  }

  private static void useToken(Shell shell, String command) throws Exception {
    shell.export("SPLOUT_TOKEN", shell.splout(command.split(" ", -1)).succeeded().strip());
  }

  /** Starts a command that keeps serving, and returns what it invites the user to try. */
  private static String serve(Shell shell, String... words) throws Exception {
    shell.export("SPLOUT_AUTH_JWT_SECRET", "s".repeat(32));
    Shell.Running server = shell.startSplout(words);
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> server.out().matches("(?s).*curl .*sql=.*\n") || !server.process().isAlive());
    assertThat(server.out()).as(server.err()).contains("curl ");
    return server.out();
  }
}
