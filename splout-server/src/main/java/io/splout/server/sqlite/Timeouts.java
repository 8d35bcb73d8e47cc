package io.splout.server.sqlite;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.settings.Keys;
import io.splout.settings.Setting;

/** The errors for a query that has reached its deadline. The remedy depends on why it did. */
public final class Timeouts {
  private Timeouts() {}

  static SploutException whileRunning(int maxMillis) {
    return new SploutException(
        ErrorCode.QUERY_TIMEOUT,
        "The query was stopped at its deadline. Add an index, narrow it, or raise %s (%d ms)."
            .formatted(Keys.MAX_QUERY_MILLIS.key(), maxMillis));
  }

  /**
   * @param node the kind of node on which the query waited
   * @param capacity the setting that lets that node run more queries at once
   */
  public static SploutException whileWaiting(String node, Setting<?> capacity, int maxMillis) {
    return new SploutException(
        ErrorCode.QUERY_TIMEOUT,
        ("The query reached its deadline after waiting behind other queries on the %s."
                + " Try again, or raise %s or %s (%d ms).")
            .formatted(node, capacity.key(), Keys.MAX_QUERY_MILLIS.key(), maxMillis));
  }
}
