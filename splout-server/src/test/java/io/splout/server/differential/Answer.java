package io.splout.server.differential;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.json.Json;
import io.splout.schema.SqlNames;
import io.splout.server.differential.Case.Match;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.HttpURLConnection;
import java.net.URI;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Rows of null, Long, Double, String and {@link Blob}, or else an error.
 *
 * @param error null, or its code and message
 */
record Answer(List<String> columns, List<List<Object>> rows, List<Integer> shards, String error) {
  record Blob(String base64) {}

  static Answer of(Connection sqlite, Dice.Sql sql) {
    try (PreparedStatement statement = sqlite.prepareStatement(sql.text())) {
      int slot = 0;
      for (Object value : sql.parameters().values()) {
        statement.setObject(++slot, value);
      }
      ResultSet result = statement.executeQuery();
      List<String> columns = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        columns.add(result.getMetaData().getColumnLabel(i));
      }
      List<List<Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= columns.size(); i++) {
          row.add(value(result, i));
        }
        rows.add(row);
      }
      return new Answer(columns, rows, List.of(), null);
    } catch (SQLException e) {
      return failed("sql_error: " + e.getMessage());
    }
  }

  private static Object value(ResultSet result, int column) throws SQLException {
    Object value = result.getObject(column);
    if (value instanceof byte[] blob) {
      return new Blob(Base64.getEncoder().encodeToString(blob));
    }
    return value instanceof Integer small ? (Object) small.longValue() : value;
  }

  /** Posts a query to a QNode. The key and the token may be null. */
  static Answer of(String url, Dice.Sql sql, List<Object> key, String token) throws IOException {
    Map<String, Object> request =
        new HashMap<>(Map.of("sql", sql.text(), "params", parameters(sql)));
    if (key != null) {
      request.put("key", key);
    }
    HttpURLConnection http = (HttpURLConnection) URI.create(url).toURL().openConnection();
    http.setDoOutput(true);
    http.setReadTimeout(60_000);
    http.setRequestProperty("Content-Type", "application/json");
    if (token != null) {
      http.setRequestProperty("Authorization", "Bearer " + token);
    }
    http.getOutputStream().write(Json.write(request));
    try (InputStream body =
        http.getResponseCode() == 200 ? http.getInputStream() : http.getErrorStream()) {
      return of(Json.MAPPER.readTree(body.readAllBytes()));
    }
  }

  private static Object parameters(Dice.Sql sql) {
    Map<String, Object> json = new LinkedHashMap<>(sql.parameters());
    json.replaceAll(
        (name, value) ->
            value instanceof byte[] blob
                ? Map.of("base64", Base64.getEncoder().encodeToString(blob))
                : value);
    return sql.named() ? json : json.values();
  }

  static Answer of(JsonNode body) {
    if (body.has("error")) {
      return failed(body.at("/error/code").asText() + ": " + body.at("/error/message").asText());
    }
    Answer answer = new Answer(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), null);
    body.get("columns").forEach(name -> answer.columns.add(name.textValue()));
    body.get("shards").forEach(shard -> answer.shards.add(shard.intValue()));
    for (JsonNode values : body.get("rows")) {
      List<Object> row = new ArrayList<>();
      values.forEach(value -> row.add(value(value)));
      answer.rows.add(row);
    }
    return answer;
  }

  private static Object value(JsonNode value) {
    if (value.isIntegralNumber()) {
      return value.bigIntegerValue().longValueExact();
    }
    if (value.isNumber()) {
      return value.doubleValue();
    }
    return value.isObject() ? new Blob(value.get("base64").textValue()) : value.textValue();
  }

  private static Answer failed(String error) {
    return new Answer(List.of(), List.of(), List.of(), error);
  }

  boolean failedWith(String code) {
    return error != null && error.startsWith(code + ":");
  }

  /** How this differs from the expected rows, in what the query defines. */
  Optional<String> differenceFrom(Answer expected, Case query) {
    if (!columns.equals(expected.columns)) {
      return Optional.of("columns " + columns + ", not " + expected.columns);
    }
    if (rows.size() != expected.rows.size()) {
      return Optional.of(rows.size() + " rows, not " + expected.rows.size());
    }
    Map<List<Object>, List<List<Object>>> unmatched = new HashMap<>();
    for (int i = 0; i < rows.size(); i++) {
      unmatched
          .computeIfAbsent(identity(rows, i, query), key -> new ArrayList<>())
          .add(rows.get(i));
    }
    for (int i = 0; i < rows.size(); i++) {
      List<Object> wanted = expected.rows.get(i);
      List<List<Object>> alike =
          unmatched.getOrDefault(identity(expected.rows, i, query), new ArrayList<>());
      Optional<List<Object>> found =
          alike.stream().filter(row -> close(row, wanted, query)).findFirst();
      if (found.isEmpty()) {
        return Optional.of("no row %d %s in %.400s".formatted(i, wanted, rows));
      }
      alike.remove(found.get());
    }
    return Optional.empty();
  }

  /** What a row must have in common with its counterpart, apart from rounded values. */
  private static List<Object> identity(List<List<Object>> rows, int position, Case query) {
    List<Object> identity = new ArrayList<>();
    for (Object value : rows.get(position)) {
      identity.add(canonical(value, query.match(identity.size())));
    }
    identity.add(query.ordered() ? position : 0);
    return identity;
  }

  private static Object canonical(Object value, Match match) {
    if (value instanceof Double real && Double.isFinite(real)) {
      return switch (match) {
        case EXACT -> real + 0.0; // SQLite takes -0.0 and 0.0 for one value.
        case ROUNDED -> Double.class;
        default -> new BigDecimal(real).stripTrailingZeros();
      };
    }
    if (value instanceof Long whole && (match == Match.BY_VALUE || match == Match.COLLATED)) {
      return BigDecimal.valueOf(whole).stripTrailingZeros();
    }
    // NOCASE looks no further than a NUL.
    return value instanceof String text && match == Match.COLLATED
        ? SqlNames.fold(text).replaceFirst("(?s)\0.*", "\0").stripTrailing()
        : value;
  }

  private static boolean close(List<Object> row, List<Object> wanted, Case query) {
    return IntStream.range(0, row.size())
        .filter(i -> query.match(i) == Match.ROUNDED && !Objects.equals(row.get(i), wanted.get(i)))
        .allMatch(
            i ->
                Math.abs((Double) row.get(i) - (Double) wanted.get(i))
                    <= 1e-12 * Math.max(1, Math.abs((Double) wanted.get(i))));
  }
}
