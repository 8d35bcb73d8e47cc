package io.splout.server.postgres.generator;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.stream.Stream;

/** A constant of a PostgreSQL type, which a query holds as a literal or as a bound parameter. */
public record Value(String type, String text) {
  /** Takes the text as the grammar spells it, which may be in single quotes. */
  static Value of(String type, String spelled) {
    return new Value(
        type, spelled.startsWith("'") ? spelled.substring(1, spelled.length() - 1) : spelled);
  }

  String literal() {
    String quoted = "'" + text.replace("'", "''") + "'";
    return switch (type) {
      case "int4", "numeric", "bool" -> text.startsWith("-") ? "(" + text + ")" : text;
      case "int8" -> text.startsWith("-") ? "(" + text + ")::bigint" : text;
      case "text", "unknown" -> quoted;
      case "int8s", "texts" -> "'{" + text + "}'";
      case "bytea" -> "'\\x" + text + "'::bytea";
      default -> quoted + "::" + type;
    };
  }

  /** Binds the value with the Java type that an application would use. */
  public void bind(PreparedStatement statement, int index) throws SQLException {
    if (type.equals("unknown") || type.equals("json")) {
      statement.setObject(index, text, Types.OTHER);
    } else {
      statement.setObject(index, toJava());
    }
  }

  Object toJava() {
    return switch (type) {
      case "int4" -> Integer.valueOf(text);
      case "int8" -> Long.valueOf(text);
      case "numeric" -> new BigDecimal(text);
      case "float8" -> Double.valueOf(text);
      case "bool" -> Boolean.valueOf(text);
      case "bytea" -> HexFormat.of().parseHex(text);
      case "date" -> LocalDate.parse(text);
      case "timestamp" -> LocalDateTime.parse(text);
      case "timestamptz" -> OffsetDateTime.parse(text);
      case "int8s" -> Stream.of(text.split(",")).mapToLong(Long::parseLong).toArray();
      case "texts" -> text.split(",", -1);
      default -> text;
    };
  }

  @Override
  public String toString() {
    return type + " '" + text + "'";
  }
}
