package io.splout.server.sqlite;

import io.splout.error.SploutException;
import io.splout.server.sql.value.Conversion;
import java.sql.Connection;
import java.sql.SQLException;
import org.sqlite.Function;

/**
 * Lets SQL apply a {@link Conversion} to a value that only SQLite can work out, as in {@code at >=
 * datetime('now', '-6 hours')}. SQLite calls it just once for an argument that is constant.
 */
public final class ConversionFunction extends JavaFunction {
  private ConversionFunction() {}

  public static void addTo(Connection connection) throws SQLException {
    Function.create(
        connection, Conversion.SQL_FUNCTION, new ConversionFunction(), 2, FLAG_DETERMINISTIC);
  }

  @Override
  protected void xFunc() throws SQLException {
    try {
      setResult(Conversion.valueOf(String.valueOf(value_text(0))).apply(argument(1)));
    } catch (SploutException refusal) {
      error(refusal.getMessage());
    } catch (IllegalArgumentException unknownName) {
      error(Conversion.SQL_FUNCTION + "() is for the QNode's own use. Leave it out of the query.");
    }
  }
}
