package io.splout.hadoop.generate.job;

import io.splout.hadoop.task.TaskFailures;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Timer;
import java.util.TimerTask;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Keeps a task alive through long calls. Hadoop kills a task that stays silent, and SQLite can
 * spend many minutes in a single step of a sort, during which its progress handler is never run.
 */
final class Heartbeat implements AutoCloseable {
  private static final long LONGEST_PAUSE_MILLIS = 10_000;
  private static final int BEATS_IN_A_TIMEOUT = 10;

  private final Timer timer = new Timer("heartbeat", true);
  private volatile boolean inLongCall;

  Heartbeat(TaskAttemptContext task) {
    long timeout = task.getConfiguration().getLong(MRJobConfig.TASK_TIMEOUT, 0);
    long pause =
        timeout <= 0
            ? LONGEST_PAUSE_MILLIS
            : Math.min(LONGEST_PAUSE_MILLIS, timeout / BEATS_IN_A_TIMEOUT + 1);
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            if (inLongCall) {
              task.progress();
            }
          }
        },
        0,
        pause);
  }

  void during(TaskFailures.Work call) throws IOException, InterruptedException, SQLException {
    inLongCall = true;
    try {
      call.run();
    } finally {
      inLongCall = false;
    }
  }

  @Override
  public void close() {
    timer.cancel();
  }
}
