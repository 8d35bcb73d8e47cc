package io.splout.server.qnode.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.error.ErrorCode;
import io.splout.server.qnode.query.QueryResult;
import io.splout.server.qnode.statistics.RowCount;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ValueReader;
import io.splout.settings.Keys;
import org.jspecify.annotations.Nullable;

/**
 * Judges what a check's query gave. Only the 1 of a true condition passes. SQLite takes any other
 * number for true as well, but then a count of bad rows would pass whenever there were some.
 */
final class CheckResults {
  private static final String RULE = " It must give one true value.";

  private CheckResults() {}

  /** Returns the rest of a sentence that says why the check failed, or null if it passed. */
  static @Nullable String failure(QueryResult result, int timeoutMillis) {
    if (result instanceof QueryResult.Failed failed) {
      return failed.code() == ErrorCode.QUERY_TIMEOUT
          ? "did not end in %d ms. Narrow it, or raise %s."
              .formatted(timeoutMillis, Keys.DEPLOY_CHECK_MILLIS.key())
          : "could not run: " + failed.message();
    }
    QueryResult.Answer answer = (QueryResult.Answer) result;
    int columns = answer.columns().size();
    if (columns != 1) {
      return "gave " + columns + " columns." + RULE;
    }
    int rows = RowCount.of(answer.rows(), ShardRequest.Encoding.VALUES, columns);
    if (rows != 1) {
      return "gave " + (rows == 0 ? "no row." : rows + " rows.") + RULE;
    }
    return failure(new ValueReader(answer.rows().duplicate()));
  }

  private static @Nullable String failure(ValueReader value) {
    if (value.nextType() == ValueReader.INTEGER) {
      long number = value.nextInteger();
      if (number == 1) {
        return null;
      }
      return number == 0 ? "gave false (0)." : notACondition(Long.toString(number));
    }
    return switch (value.nextType()) {
      case ValueReader.REAL -> notACondition(Double.toString(value.nextReal()));
      case ValueReader.TEXT ->
          notACondition("the text '%.200s'".formatted(new String(value.nextBytes(), UTF_8)));
      case ValueReader.BLOB -> notACondition("a blob");
      default -> "gave NULL.";
    };
  }

  private static String notACondition(String value) {
    return "gave " + value + "." + RULE + " Write a condition, such as count(*) > 0.";
  }
}
