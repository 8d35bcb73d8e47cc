package io.splout.hadoop.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.splout.testing.Ports;
import io.splout.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A MariaDB server on a free loopback port, in Tokyo's time, with the database shop. */
final class RealMariaDb implements AutoCloseable {
  private static final String SERVER = "/usr/sbin/mariadbd";

  private final int port = Ports.free();
  private final String password;
  private final Process server;

  /** Without MariaDB the test is skipped, or fails if CI=true. */
  RealMariaDb(Path folder, String password) throws IOException, InterruptedException {
    assumeTrue(
        Files.isExecutable(Path.of(SERVER)) || "true".equals(System.getenv("CI")),
        "MariaDB is not installed. On Debian, install the package mariadb-server.");
    this.password = password;
    Process install = start(folder, "mariadb-install-db", "--skip-test-db", "--skip-name-resolve");
    assertThat(install.waitFor()).as(Files.readString(folder.resolve("log"))).isZero();
    Path init = folder.resolve("init.sql");
    Files.write(
        init,
        List.of(
            "CREATE DATABASE shop CHARACTER SET utf8mb4;",
            "GRANT ALL ON *.* TO reader@'127.0.0.1' IDENTIFIED BY '" + password + "';"));
    server =
        start(
            folder,
            SERVER,
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--socket=" + folder.resolve("socket"),
            "--skip-name-resolve",
            "--default-time-zone=+09:00",
            "--transaction-isolation=READ-COMMITTED",
            "--init-file=" + init);
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .untilAsserted(() -> connect().close());
    } catch (RuntimeException e) {
      close();
      throw new IOException(Files.readString(folder.resolve("log")), e);
    }
  }

  private static Process start(Path folder, String program, String... flags) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                program,
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--innodb-log-file-size=8M",
                "--innodb-flush-log-at-trx-commit=0"));
    command.addAll(List.of(flags));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  String url() {
    return "jdbc:mariadb://127.0.0.1:" + port + "/shop?user=reader";
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url() + "&password=" + password);
  }

  @Override
  public void close() {
    Processes.kill(server);
  }
}
