package io.splout.hadoop.descriptor;

import io.splout.error.SploutException;
import org.jspecify.annotations.Nullable;

/**
 * A table or a query in a database.
 *
 * @param passwordVariable the name of the environment variable that holds the password, if one is
 *     needed
 */
public record JdbcSpec(
    String url, @Nullable String table, @Nullable String query, String passwordVariable) {
  public static final String DEFAULT_PASSWORD_VARIABLE = "SPLOUT_JDBC_PASSWORD";

  public JdbcSpec {
    if ((table == null) == (query == null)) {
      throw SploutException.badInput("A JDBC input needs either 'table' or 'query', and not both.");
    }
  }
}
