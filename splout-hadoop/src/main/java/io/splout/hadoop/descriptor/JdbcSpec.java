package io.splout.hadoop.descriptor;

import io.splout.error.SploutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table or a query in a database.
 *
 * @param url a JDBC URL that holds no password, so that messages may quote it
 * @param passwordVariable the name of the environment variable that holds the password, if one is
 *     needed
 */
public record JdbcSpec(
    String url, @Nullable String table, @Nullable String query, String passwordVariable) {
  public static final String DEFAULT_PASSWORD_VARIABLE = "SPLOUT_JDBC_PASSWORD";

  private static final Pattern SECRET =
      Pattern.compile(
          String.join(
              "|",
              // A property, such as password=, sslpassword= or PWD=.
              "[?&;:,(]\\s*[\\w.]*(password\\d?|passwd|pwd|secret|token)\\s*=",
              // user:password@host, where what follows the colon is not a port.
              "//[^/?;@:\\[]*:(?!\\d+[/?;,]).*@",
              // Oracle's user/password@host.
              "^jdbc:oracle:\\w+:[^@/]+/.+@"),
          Pattern.CASE_INSENSITIVE);

  public JdbcSpec {
    checkLogin(url, passwordVariable);
    if ((table == null) == (query == null)) {
      throw SploutException.badInput("A JDBC input needs either 'table' or 'query', and not both.");
    }
  }

  /** Refuses a URL or a variable's name that may hold a password, without quoting it. */
  public static void checkLogin(String url, String passwordVariable) {
    if (!passwordVariable.matches("[A-Z_][A-Z0-9_]*")) {
      throw SploutException.badInput(
          "'passwordVariable' must be the name of an environment variable, in capitals, such as SHOP_PASSWORD.");
    }
    if (!url.startsWith("jdbc:")) {
      throw SploutException.badInput(
          "'jdbcUrl' must begin with jdbc:, as in jdbc:postgresql://HOST/DATABASE?user=NAME or jdbc:sqlite:FILE.");
    }
    if (SECRET.matcher(url).find()) {
      throw SploutException.badInput(
          "The JDBC URL holds a password. Remove it, and put it in the environment variable %s."
              .formatted(passwordVariable));
    }
  }
}
