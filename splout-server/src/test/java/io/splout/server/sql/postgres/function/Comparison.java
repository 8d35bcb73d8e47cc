package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.postgres.value.TimeZones;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares answers with real PostgreSQL's. Splout may refuse, but may never answer differently. */
final class Comparison {
  /**
   * Splout may refuse a construct or a year before it finds the mistake that PostgreSQL reports.
   */
  private static final Set<SqlState> MAY_COME_FIRST =
      Set.of(SqlState.FEATURE_NOT_SUPPORTED, SqlState.DATETIME_FIELD_OVERFLOW);

  private final Connection postgres;
  private final List<String> faults = new ArrayList<>();
  private ZoneId zone = ZoneOffset.UTC;

  /** What Splout makes of an expression. */
  interface Answer {
    @Nullable String get() throws SQLException;
  }

  Comparison(Connection postgres) {
    this.postgres = postgres;
  }

  static String literal(@Nullable String text, PgType type) {
    return "("
        + (text == null ? "NULL" : "'" + text.replace("'", "''") + "'")
        + "::pg_catalog.\""
        + type.typeName()
        + "\")";
  }

  ZoneId zone() {
    return zone;
  }

  void setZone(String setting) throws SQLException {
    zone = TimeZones.ofSetting(setting);
    ask("set_config('TimeZone', '" + setting + "', false)");
  }

  List<String> faults() {
    return faults;
  }

  /** Returns the text of an expression's value in PostgreSQL. */
  @Nullable String ask(String expression) throws SQLException {
    try (Statement statement = postgres.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet row = statement.executeQuery("SELECT " + expression)) {
        row.next();
        return row.getString(1);
      }
    }
  }

  /**
   * Records a fault if the answers differ, and tells whether both gave a value.
   *
   * @param isRounded whether they are numbers whose last digits may differ
   */
  boolean check(String expression, boolean isRounded, Answer answer) throws SQLException {
    String ours = null;
    PgError refusal = null;
    try {
      ours = answer.get();
    } catch (PgError error) {
      refusal = error;
    }
    String theirs;
    try {
      theirs = ask(expression);
    } catch (SQLException error) {
      if (refusal == null) {
        faults.add(
            "%s in %s gave %s for the error %s"
                .formatted(expression, zone, ours, error.getMessage()));
      } else if (!refusal.state().code().equals(error.getSQLState())
          && !MAY_COME_FIRST.contains(refusal.state())
          && !"0A000".equals(error.getSQLState())) {
        faults.add(
            "%s gave %s for the state %s"
                .formatted(expression, refusal.tagged(), error.getSQLState()));
      }
      return false;
    }
    if (refusal == null
        && !Objects.equals(ours, theirs)
        && !(isRounded && areClose(ours, theirs))) {
      faults.add("%s in %s gave %s for %s".formatted(expression, zone, ours, theirs));
    }
    return refusal == null && ours != null;
  }

  private static boolean areClose(@Nullable String ours, @Nullable String theirs) {
    if (ours == null || theirs == null) {
      return false;
    }
    // The samples of arrays hold one number and a NULL.
    double expected = Double.parseDouble(theirs.replaceAll("\\{|,NULL}", ""));
    double error = Math.abs(Double.parseDouble(ours.replaceAll("\\{|,NULL}", "")) - expected);
    return Double.isFinite(expected) && error <= 1e-13 * Math.abs(expected) + 1e-16;
  }
}
