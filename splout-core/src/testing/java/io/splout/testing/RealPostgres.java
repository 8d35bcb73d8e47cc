package io.splout.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A PostgreSQL server on a free loopback port, with the locale C, the encoding UTF8 and a random
 * password. Closing it stops the server and deletes its files.
 */
public final class RealPostgres implements AutoCloseable {
  private static final String USER = "postgres";

  private final Path programs;
  private final Path folder;
  private final int port = Ports.free();
  private final String password = UUID.randomUUID().toString();

  private RealPostgres(Path programs, Path folder) {
    this.programs = programs;
    this.folder = folder;
  }

  /** Starts a server for a test. Without PostgreSQL the test is skipped, or fails if CI=true. */
  public static RealPostgres start() throws IOException {
    Optional<Path> programs = findPrograms();
    String reason = "PostgreSQL is not installed. On Debian, install the package postgresql.";
    assumeTrue(programs.isPresent() || "true".equals(System.getenv("CI")), reason);
    return start(
        programs.orElseThrow(() -> new IllegalStateException(reason)),
        Path.of(System.getProperty("java.io.tmpdir")),
        "fsync = off",
        "jit = off",
        "timezone = 'UTC'");
  }

  /** Starts a server in a new folder under the parent, with more lines for postgresql.conf. */
  public static RealPostgres start(Path programs, Path parent, String... settings)
      throws IOException {
    RealPostgres postgres =
        new RealPostgres(programs, Files.createTempDirectory(parent, "postgres"));
    try {
      postgres.boot(settings);
    } catch (IOException | AssertionError e) {
      postgres.close();
      throw e;
    }
    return postgres;
  }

  /** Finds the folder of PostgreSQL's programs, on the PATH or where Debian installs them. */
  public static Optional<Path> findPrograms() throws IOException {
    List<Path> folders = new ArrayList<>();
    Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(Path::of).forEach(folders::add);
    Path debian = Path.of("/usr/lib/postgresql");
    if (Files.isDirectory(debian)) {
      try (Stream<Path> versions = Files.list(debian)) {
        versions.sorted(Comparator.reverseOrder()).forEach(one -> folders.add(one.resolve("bin")));
      }
    }
    for (Path candidate : folders) {
      if (Files.isExecutable(candidate.resolve("initdb"))) {
        return Optional.of(candidate.resolve("initdb").toRealPath().getParent());
      }
    }
    return Optional.empty();
  }

  /** Returns a JDBC URL that holds the user and the password. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:"
        + port
        + "/postgres?user="
        + USER
        + "&password="
        + password;
  }

  /** Opens a connection. The calling module needs pgjdbc among its test dependencies. */
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url());
  }

  /** Returns the variables that make psql and pgbench connect to this server. */
  public Map<String, String> environment() {
    return Map.ofEntries(
        Map.entry("PGHOST", "127.0.0.1"),
        Map.entry("PGPORT", Integer.toString(port)),
        Map.entry("PGUSER", USER),
        Map.entry("PGDATABASE", "postgres"),
        Map.entry("PGPASSWORD", password));
  }

  @Override
  public void close() throws IOException {
    if (Files.exists(folder.resolve("cluster/postmaster.pid"))) {
      runAsOwner("pg_ctl", "stop", "--pgdata=cluster", "--mode=immediate");
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private void boot(String... settings) throws IOException {
    Files.writeString(folder.resolve("password"), password);
    if (isRoot()) {
      run(List.of("chown", "-R", USER, folder.toString()));
    }
    runAsOwner(
        "initdb",
        "--pgdata=cluster",
        "--username=" + USER,
        "--auth=scram-sha-256",
        "--pwfile=password",
        "--locale=C",
        "--encoding=UTF8",
        "--no-sync");
    List<String> lines = new ArrayList<>(List.of(settings));
    lines.add("listen_addresses = '127.0.0.1'");
    lines.add("port = " + port);
    lines.add("unix_socket_directories = ''");
    Files.write(folder.resolve("cluster/postgresql.conf"), lines, StandardOpenOption.APPEND);
    runAsOwner("pg_ctl", "start", "--pgdata=cluster", "--wait", "--log=log");
  }

  /** PostgreSQL refuses to run as root, so root runs it as the user that its package creates. */
  private void runAsOwner(String program, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(isRoot() ? List.of("runuser", "-u", USER, "--") : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    run(command);
  }

  private void run(List<String> command) throws IOException {
    Path output = Files.createTempFile(folder, "output", "");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      boolean succeeded = process.waitFor(2, TimeUnit.MINUTES) && process.exitValue() == 0;
      assertThat(succeeded).as("%s printed:%n%s", command, Files.readString(output)).isTrue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while running " + command);
    } finally {
      Processes.kill(process);
    }
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }
}
