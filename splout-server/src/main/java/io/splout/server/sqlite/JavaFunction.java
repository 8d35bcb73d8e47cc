package io.splout.server.sqlite;

import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;
import org.sqlite.core.Codes;

/** A function of SQL whose values are null, a Long, a Double, a String or a byte array. */
abstract class JavaFunction extends Function {
  final @Nullable Object argument(int index) throws SQLException {
    return switch (value_type(index)) {
      case Codes.SQLITE_INTEGER -> value_long(index);
      case Codes.SQLITE_FLOAT -> value_double(index);
      case Codes.SQLITE_TEXT -> value_text(index);
      // The driver gives null for an empty blob.
      case Codes.SQLITE_BLOB -> Objects.requireNonNullElse(value_blob(index), new byte[0]);
      default -> null;
    };
  }

  final void setResult(@Nullable Object value) throws SQLException {
    if (value instanceof String text) {
      result(text);
    } else if (value instanceof Long integer) {
      result(integer.longValue());
    } else if (value instanceof Double real) {
      result(real.doubleValue());
    } else if (value instanceof byte[] blob) {
      result(blob);
    } else {
      result();
    }
  }
}
