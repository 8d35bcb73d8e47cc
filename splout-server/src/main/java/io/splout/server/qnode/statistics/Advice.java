package io.splout.server.qnode.statistics;

import io.splout.wire.QueryStatistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What SQLite's planner says about one shape of query.
 *
 * @param scans the tables that it reads from end to end, or null if that is not known
 * @param indexes the indexes with which it would scan less
 */
record Advice(@Nullable List<String> scans, List<QueryStatistics.Index> indexes) {
  static final Advice UNKNOWN = new Advice(null, List.of());
}
