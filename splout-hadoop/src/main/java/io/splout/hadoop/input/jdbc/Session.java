package io.splout.hadoop.input.jdbc;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.JdbcSpec;
import io.splout.hadoop.input.Connectors;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Connects to a database for one read-only transaction. No other class sees the password. */
final class Session {
  /** The classes of SQLSTATE for a refused login, and the one that pgjdbc gives for no password. */
  private static final Set<String> REFUSED_LOGIN = Set.of("28", "08004");

  interface Work<T> {
    T run(Database database) throws SQLException, IOException;
  }

  private final String url;
  private final String passwordVariable;
  private final Configuration conf;

  Session(String url, String passwordVariable, Configuration conf) {
    JdbcSpec.checkLogin(url, passwordVariable);
    this.url = url;
    this.passwordVariable = passwordVariable;
    this.conf = conf;
  }

  String url() {
    return url;
  }

  <T> T run(Work<T> work) throws IOException {
    try (Connection connection = connect()) {
      Database database = database(connection);
      database.begin();
      try (Canceller unused = new Canceller(database)) {
        T result = work.run(database);
        database.rollBack();
        return result;
      }
    } catch (SQLException e) {
      throw failure("Cannot read " + url, e);
    }
  }

  /** The driver's exception is not kept as the cause, since it might quote the password. */
  SploutException failure(String what, SQLException cause) {
    String message = String.valueOf(cause.getMessage()).strip();
    String password = password();
    if (password != null) {
      message = message.replace(password, "***");
    }
    // A position counts the characters of a statement that the user did not write.
    message =
        message.replaceAll("\\s+Position: \\d+|^\\(conn=\\d+\\) ", "").replaceAll("\\s+", " ");
    return SploutException.badInput(
        what + ": " + message + (message.endsWith(".") ? "" : ".") + remedy(cause));
  }

  private String remedy(SQLException cause) {
    String state = String.valueOf(cause.getSQLState());
    if (REFUSED_LOGIN.stream().anyMatch(state::startsWith)) {
      return " Give the user in 'jdbcUrl', as ?user=NAME, and the password in the environment variable %s, which is %s."
          .formatted(passwordVariable, password() == null ? "not set" : "set");
    }
    return "";
  }

  private @Nullable String password() {
    String password = System.getenv(passwordVariable);
    return password == null || password.isEmpty() ? null : password;
  }

  private Database database(Connection connection) {
    if (url.startsWith(Sqlite.SCHEME)) {
      return new Sqlite(connection);
    } else if (url.startsWith("jdbc:postgresql:")) {
      return new PostgreSql(connection);
    } else if (url.startsWith("jdbc:mariadb:") || url.startsWith("jdbc:mysql:")) {
      return new MariaDb(connection);
    }
    return new Database(connection);
  }

  private Connection connect() throws SQLException {
    if (url.startsWith(Sqlite.SCHEME)) {
      return Sqlite.open(url);
    }
    Properties properties = new Properties();
    if (url.startsWith("jdbc:postgresql:")) {
      Connectors.require("jdbc", InputType.JDBC, List.of("org.postgresql.Driver"));
      properties.setProperty("ApplicationName", "splout");
    } else if (url.startsWith("jdbc:mariadb:")) {
      Connectors.require("jdbc", InputType.JDBC, List.of("org.mariadb.jdbc.Driver"));
      // Otherwise the server may ask for any file of this machine.
      properties.setProperty("allowLocalInfile", "false");
    }
    String password = password();
    if (password != null) {
      properties.setProperty("password", password);
    }
    return driver().connect(url, properties);
  }

  /** DriverManager is not used, since it does not see the jars of -libjars. */
  private Driver driver() throws SQLException {
    try {
      for (Driver driver : ServiceLoader.load(Driver.class, conf.getClassLoader())) {
        if (driver.acceptsURL(url)) {
          return driver;
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw SploutException.badInput(
          "Cannot load a JDBC driver: %s. Give all the jars that it needs with -libjars."
              .formatted(e.getMessage()));
    }
    throw SploutException.badInput(
        "No JDBC driver accepts %s. Check the URL, or give the driver's jar with -libjars.%s"
            .formatted(
                url,
                url.startsWith("jdbc:mysql:")
                    ? " MariaDB's driver takes it as jdbc:mariadb: instead."
                    : ""));
  }
}
