package io.splout.hadoop.input.jdbc;

import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Cancels a database's running statement once the thread that made this is interrupted. A driver
 * ignores an interrupt while it waits, so a stopped build would leave its query running.
 */
final class Canceller implements AutoCloseable {
  private static final long PERIOD_MILLIS = 200;

  private final Thread reader = Thread.currentThread();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  @SuppressWarnings("FutureReturnValueIgnored")
  Canceller(Database database) {
    timer.scheduleWithFixedDelay(
        () -> cancelIfInterrupted(database), PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void cancelIfInterrupted(Database database) {
    if (reader.isInterrupted()) {
      try {
        database.cancel();
      } catch (SQLException e) {
        // The next turn tries again, and the reader also stops at its next report of progress.
      }
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
