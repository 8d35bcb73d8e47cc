package io.splout.hadoop.generate;

import io.splout.hadoop.progress.BuildProgress;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * Passes on one build's progress, and ends the build at its next report once it has been told to
 * stop. An interrupt alone can be lost, because Hadoop swallows one that comes while it waits for a
 * command such as chmod.
 */
final class StoppableProgress implements BuildProgress {
  private final BuildProgress listener;
  private final BooleanSupplier stopped;
  private double furthest;

  StoppableProgress(BuildProgress listener, BooleanSupplier stopped) {
    this.listener = listener;
    this.stopped = stopped;
  }

  /**
   * Hadoop's figures step back when a task starts or is retried, so only the highest is passed on.
   */
  @Override
  public void report(String tablespace, String stage, double done) {
    if (stopped.getAsBoolean()) {
      throw new CancellationException("The build was stopped.");
    }
    furthest = Math.max(furthest, done);
    listener.report(tablespace, stage, furthest);
  }

  @Override
  public void ended(String tablespace) {
    listener.ended(tablespace);
  }
}
