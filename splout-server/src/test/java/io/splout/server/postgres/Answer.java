package io.splout.server.postgres;

import io.splout.server.postgres.generator.Query;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** What a server replied to a query that was sent through pgjdbc. */
sealed interface Answer {
  /** The state that stands for a reply which the driver could not decode. */
  String UNREADABLE = "unreadable";

  static Answer of(Connection connection, Query query) {
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      for (int i = 0; i < query.parameters().size(); i++) {
        query.parameters().get(i).bind(statement, i + 1);
      }
      try (ResultSet result = statement.executeQuery()) {
        return read(result);
      }
    } catch (SQLException e) {
      return new Failure(
          String.valueOf(e.getSQLState()), e.getMessage().lines().findFirst().orElse(""));
    }
  }

  private static Answer read(ResultSet result) {
    try {
      List<Column> columns = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        int oid = result.unwrap(PgResultSet.class).getColumnOID(i);
        columns.add(new Column(result.getMetaData().getColumnLabel(i), oid));
      }
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= columns.size(); i++) {
          row.add(
              columns.get(i - 1).oid() == Oid.BYTEA && result.getBytes(i) != null
                  ? HexFormat.of().formatHex(result.getBytes(i))
                  : result.getString(i));
        }
        rows.add(row);
      }
      return new Rows(columns, rows);
    } catch (SQLException | RuntimeException e) {
      return new Failure(UNREADABLE, e.toString());
    }
  }

  record Failure(String state, String message) implements Answer {
    /** Tells whether it is an internal error or a broken connection, which no query may cause. */
    boolean isFault() {
      return state.startsWith("XX") || state.startsWith("08") || state.length() != 5;
    }

    @Override
    public String toString() {
      return state + " " + message;
    }
  }

  record Column(String name, int oid) {
    /** Reals and numerics may differ by rounding. Any other value must have the same text. */
    boolean agrees(String expected, String actual) {
      if (expected == null || actual == null) {
        return expected == null && actual == null;
      }
      return expected.equals(actual)
          || switch (oid) {
            case Oid.FLOAT4 -> isClose(expected, actual, 1e-6);
            case Oid.FLOAT8, Oid.NUMERIC -> isClose(expected, actual, 1e-12);
            case Oid.FLOAT8_ARRAY, Oid.NUMERIC_ARRAY -> elementsAgree(expected, actual);
            default -> false;
          };
    }

    private static boolean elementsAgree(String expected, String actual) {
      String[] left = expected.replaceAll("[{}\"]", "").split(",", -1);
      String[] right = actual.replaceAll("[{}\"]", "").split(",", -1);
      return left.length == right.length
          && IntStream.range(0, left.length)
              .allMatch(i -> left[i].equals(right[i]) || isClose(left[i], right[i], 1e-12));
    }

    /** A sum whose terms cancel keeps their rounding error, so small values get a fixed margin. */
    private static boolean isClose(String expected, String actual, double tolerance) {
      try {
        double wanted = Double.parseDouble(expected);
        return Double.isFinite(wanted)
            && Math.abs(wanted - Double.parseDouble(actual))
                <= Math.max(1e-10, tolerance * Math.abs(wanted));
      } catch (NumberFormatException e) {
        return false;
      }
    }

    @Override
    public String toString() {
      return name + " " + Oid.toString(oid);
    }
  }

  /** A result, with each value as text or null. */
  record Rows(List<Column> columns, List<List<String>> rows) implements Answer {
    /** Describes where Splout's result first differs from this one, which is PostgreSQL's. */
    Optional<String> differenceFrom(Rows actual, boolean ordered) {
      if (!columns.equals(actual.columns)) {
        return Optional.of(both("columns", columns, actual.columns));
      }
      List<List<String>> missing = new ArrayList<>();
      List<List<String>> extra = new ArrayList<>(actual.rows);
      for (List<String> row : rows) {
        IntStream.range(0, extra.size())
            .filter(i -> agree(row, extra.get(i)))
            .findFirst()
            .ifPresentOrElse(extra::remove, () -> missing.add(row));
      }
      if (!missing.isEmpty() || !extra.isEmpty()) {
        String what = "unmatched rows, of %d and %d".formatted(rows.size(), actual.rows.size());
        return Optional.of(both(what, firstFew(missing), firstFew(extra)));
      }
      return IntStream.range(0, ordered ? rows.size() : 0)
          .filter(i -> !agree(rows.get(i), actual.rows.get(i)))
          .mapToObj(i -> both("order, at row " + (i + 1), rows.get(i), actual.rows.get(i)))
          .findFirst();
    }

    private boolean agree(List<String> expected, List<String> actual) {
      return IntStream.range(0, columns.size())
          .allMatch(i -> columns.get(i).agrees(expected.get(i), actual.get(i)));
    }

    private static List<List<String>> firstFew(List<List<String>> rows) {
      return rows.stream().sorted(Comparator.comparing(Object::toString)).limit(3).toList();
    }

    private static String both(String what, Object expected, Object actual) {
      return "%s%n    PostgreSQL: %.400s%n    Splout:     %.400s".formatted(what, expected, actual);
    }
  }
}
