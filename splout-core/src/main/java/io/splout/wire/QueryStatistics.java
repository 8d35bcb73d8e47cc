package io.splout.wire;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code GET /api/tablespace/{tablespace}/queries}. It covers the queries that one
 * QNode has received since it started.
 *
 * @param refused how many queries were refused before they had a shape, as for a syntax error
 * @param droppedShapes how many shapes were forgotten to make room for others
 * @param shapes the one with the most total time first
 * @param slowQueries the latest entries of the slow-query log, the newest first
 */
public record QueryStatistics(
    String tablespace,
    String qnode,
    long since,
    long refused,
    long droppedShapes,
    List<Shape> shapes,
    List<SlowQuery> slowQueries) {

  /**
   * All the queries that differ only in their values.
   *
   * @param sql the caller's SQL with no comments, and with {@code ?} for each value
   * @param customer whether the queries came with customers' tokens, whose filters change the plan
   * @param routes how many calls took each route
   * @param scans the tables that SQLite reads from end to end, or null if that is not known
   * @param indexes the indexes with which SQLite would scan less
   */
  public record Shape(
      String sql,
      String protocol,
      boolean customer,
      long calls,
      double totalMillis,
      double p99Millis,
      long rows,
      long errors,
      Map<String, Long> routes,
      @Nullable List<String> scans,
      List<Index> indexes) {}

  /** An entry to add to a table's {@code indexes} in the descriptor, such as {@code "a, b"}. */
  public record Index(String table, String entry) {}
}
