package io.splout.server.sqlite;

import io.splout.server.sql.postgres.function.PgFunction;
import io.splout.server.sql.postgres.value.PgError;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;

/** Lets SQL call {@link PgFunction}, under both its names. */
public final class PgFunctionBridge extends JavaFunction {
  private static final PgFunction FUNCTION = new PgFunction();
  private static final int ANY_ARGUMENTS = -1;

  private PgFunctionBridge() {}

  public static void addTo(Connection connection) throws SQLException {
    for (String name : List.of(PgFunction.FUNCTION, PgFunction.TIME_FUNCTION)) {
      Function.create(connection, name, new PgFunctionBridge(), ANY_ARGUMENTS, FLAG_DETERMINISTIC);
    }
  }

  @Override
  protected void xFunc() throws SQLException {
    int count = args();
    List<@Nullable Object> values = new ArrayList<>(count);
    for (int i = 1; i < count; i++) {
      values.add(argument(i));
    }
    try {
      setResult(FUNCTION.call(count == 0 ? "" : String.valueOf(value_text(0)), values));
    } catch (PgError refusal) {
      error(refusal.tagged());
    }
  }
}
