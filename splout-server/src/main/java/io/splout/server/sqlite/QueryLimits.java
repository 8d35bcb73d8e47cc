package io.splout.server.sqlite;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.settings.Keys;
import io.splout.settings.Setting;
import io.splout.settings.Settings;
import java.util.concurrent.TimeUnit;

/**
 * The limits on one query, and the error for each. An error names the setting that raises its
 * limit.
 */
record QueryLimits(
    int millis, int rows, int resultBytes, int valueBytes, long memoryBytes, long temporaryBytes) {
  static QueryLimits from(Settings settings) {
    return new QueryLimits(
        settings.get(Keys.MAX_QUERY_MILLIS),
        settings.get(Keys.MAX_RESULT_ROWS),
        settings.get(Keys.MAX_RESULT_BYTES),
        settings.get(Keys.MAX_VALUE_BYTES),
        settings.get(Keys.MAX_SQLITE_MEMORY_BYTES),
        settings.get(Keys.MAX_TEMP_BYTES));
  }

  SploutException tooSlow() {
    return Timeouts.whileRunning(millis);
  }

  SploutException timedOutWaiting() {
    return Timeouts.whileWaiting("DNode", Keys.QUERY_THREADS, millis);
  }

  SploutException tooManyRows() {
    return tooLarge("The result has more than " + rows + " rows", Keys.MAX_RESULT_ROWS);
  }

  SploutException resultTooLarge() {
    return tooLarge("The result has more than " + resultBytes + " bytes", Keys.MAX_RESULT_BYTES);
  }

  SploutException partsTooLarge() {
    return tooLarge(
        "Before they are merged, the shards' rows come to more than " + resultBytes + " bytes",
        Keys.MAX_RESULT_BYTES);
  }

  SploutException valueTooLarge() {
    return tooLarge("A value or row has more than " + valueBytes + " bytes", Keys.MAX_VALUE_BYTES);
  }

  /**
   * Returns the size limit of one value in a query that holds this many at once. SQLite cannot be
   * stopped in the middle of a row, so all of a row's values must fit in its memory together.
   */
  int valueBytesAmong(int values) {
    return (int) Math.min(valueBytes, memoryBytes / values);
  }

  SploutException tooLargeAmong(int values) {
    return tooLarge(
        "The query holds %d values at once, and one has more than its share of %d bytes"
            .formatted(values, valueBytesAmong(values)),
        Keys.MAX_SQLITE_MEMORY_BYTES);
  }

  SploutException tooMuchMemory() {
    return tooLarge(
        "SQLite needs more than " + memoryBytes + " bytes of memory", Keys.MAX_SQLITE_MEMORY_BYTES);
  }

  SploutException tooMuchTemporarySpace() {
    return tooLarge(
        "SQLite needs more than " + temporaryBytes + " bytes of temporary files",
        Keys.MAX_TEMP_BYTES);
  }

  /** Returns how long a query may wait in a queue for a worker thread. */
  long queueNanos() {
    return TimeUnit.MILLISECONDS.toNanos(Math.max(1000, millis / 5));
  }

  SploutException waitedTooLong() {
    return new SploutException(
        ErrorCode.OVERLOADED,
        "No thread of the DNode came free in %d ms. Try again, or raise %s or %s."
            .formatted(
                TimeUnit.NANOSECONDS.toMillis(queueNanos()),
                Keys.QUERY_THREADS.key(),
                Keys.MAX_QUERY_MILLIS.key()));
  }

  private static SploutException tooLarge(String what, Setting<?> setting) {
    return new SploutException(
        ErrorCode.QUERY_TOO_LARGE, what + ". Ask for less, or raise " + setting.key() + ".");
  }
}
