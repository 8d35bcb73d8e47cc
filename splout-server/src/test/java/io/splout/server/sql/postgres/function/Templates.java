package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.syntax.Token;
import io.splout.server.sqlite.PgFunctionBridge;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions in a real SQLite that has PostgreSQL's functions. */
final class Templates implements AutoCloseable {
  private static final Pattern TAG = Pattern.compile("(SQLSTATE .*)\\)", Pattern.DOTALL);

  private final Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");

  Templates() throws SQLException {
    PgFunctionBridge.addTo(sqlite);
  }

  @Nullable Object run(Signature signature, List<@Nullable Object> values, ZoneId zone)
      throws SQLException {
    List<Token> tokens = signature.template();
    String template = tokens.get(0).sql().replace(":zone", "'" + zone.getId() + "'");
    return run(template, values);
  }

  /** Returns an internal form, and throws the PgError if Java refused. */
  @Nullable Object run(String expression, List<@Nullable Object> values) throws SQLException {
    try (PreparedStatement statement = sqlite.prepareStatement("SELECT " + expression)) {
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        Object value = row.getObject(1);
        return value instanceof Integer number ? (Object) number.longValue() : value;
      }
    } catch (SQLException error) {
      Matcher tag = TAG.matcher(String.valueOf(error.getMessage()));
      if (tag.find()) {
        throw Objects.requireNonNull(PgError.fromTagged(tag.group(1)));
      }
      throw error;
    }
  }

  @Override
  public void close() throws SQLException {
    sqlite.close();
  }
}
