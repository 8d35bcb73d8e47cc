package io.splout.client;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.wire.DeployStatus;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Polls a deploy until it ends. Its state is kept in ZooKeeper, so any QNode can answer. */
final class DeployWatch {
  private static final long FIRST_PAUSE_MILLIS = 10;
  private static final long LONGEST_PAUSE_MILLIS = 250;

  private final Failover qnodes;
  private final Duration patience;

  DeployWatch(Failover qnodes, Duration patience) {
    this.qnodes = qnodes;
    this.patience = patience;
  }

  DeployStatus await(long version, Consumer<DeployStatus> onProgress) {
    long lastHeard = System.nanoTime();
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(pause + 2, LONGEST_PAUSE_MILLIS)) {
      DeployStatus status = poll(version, lastHeard);
      if (status != null) {
        switch (status.state()) {
          case RUNNING -> onProgress.accept(status);
          case FINISHED -> {
            return status;
          }
          case FAILED, CANCELLED ->
              throw new SploutException(
                  ErrorCode.CONFLICT,
                  "Deploy %d changed nothing. %s".formatted(version, status.message()));
        }
        lastHeard = System.nanoTime();
      }
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SploutException(
            ErrorCode.CANCELLED, "Interrupted while deploy " + version + " goes on.", e);
      }
    }
  }

  /**
   * Returns the deploy's status, or null if no QNode answers. It throws once none has answered for
   * too long.
   */
  private @Nullable DeployStatus poll(long version, long lastHeard) {
    String path = "/api/deploy/" + version;
    try {
      return qnodes.read(qnode -> qnode.get(path, DeployStatus.class));
    } catch (SploutException e) {
      if (!Failover.isTransient(e)) {
        throw e;
      }
      if (System.nanoTime() - lastHeard < patience.toNanos()) {
        return null;
      }
      throw new SploutException(
          ErrorCode.UNAVAILABLE,
          "Deploy %d may still finish: see %s once a QNode is back. %s"
              .formatted(version, path, e.getMessage()),
          e);
    }
  }
}
