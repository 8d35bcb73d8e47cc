package io.splout.server.postgres.generator;

import java.util.List;
import java.util.Set;

/**
 * A generated query, in JDBC's spelling.
 *
 * @param ordered whether its ORDER BY decides the place of every row
 * @param constructs the names of the constructs that it uses
 */
public record Query(String sql, List<Value> parameters, boolean ordered, Set<String> constructs) {
  @Override
  public String toString() {
    return parameters.isEmpty() ? sql : sql + " with " + parameters;
  }
}
