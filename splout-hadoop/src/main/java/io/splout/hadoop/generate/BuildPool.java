package io.splout.hadoop.generate;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.filesystem.FullDisk;
import io.splout.hadoop.progress.BuildProgress;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ShutdownHookManager;

/**
 * Runs builds or updates on threads of their own, so that an interrupt, or the end of the process,
 * can kill their jobs and remove their files.
 */
public final class BuildPool {
  /** The stop must run before the hooks that close Hadoop's file systems and remove the job jar. */
  private static final int STOP_PRIORITY = FileSystem.SHUTDOWN_HOOK_PRIORITY + 40;

  private static final Duration STOP_PATIENCE = Duration.ofSeconds(25);

  /** The work on one tablespace. Each report of progress ends it if it has been told to stop. */
  public interface Build<T> {
    T run(BuildProgress progress) throws IOException, InterruptedException;
  }

  private final Configuration conf;
  private final Path output;
  private final BuildProgress progress;

  public BuildPool(Configuration conf, Path output, BuildProgress progress) {
    this.conf = conf;
    this.output = output;
    this.progress = progress;
  }

  /**
   * Runs the builds, which are given by their tablespaces' names, {@code jobs} at a time. One that
   * fails does not stop the others, and the exception names all that failed.
   */
  public <T> void run(Map<String, Build<T>> builds, int jobs, Consumer<T> finished)
      throws IOException, InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(jobs);
    TablespaceErrors errors = new TablespaceErrors();
    Runnable stop = () -> stop(pool);
    ShutdownHookManager hooks = ShutdownHookManager.get();
    hooks.addShutdownHook(stop, STOP_PRIORITY);
    try {
      Map<String, Future<T>> running = new LinkedHashMap<>();
      builds.forEach(
          (name, build) -> running.put(name, pool.submit(() -> runOne(name, build, pool))));
      for (Map.Entry<String, Future<T>> each : running.entrySet()) {
        try {
          finished.accept(each.getValue().get());
        } catch (ExecutionException e) {
          Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
          errors.add(each.getKey(), FullDisk.caused(cause) ? FullDisk.error(conf, output) : cause);
        }
      }
    } finally {
      stop.run();
      if (!hooks.isShutdownInProgress()) {
        hooks.removeShutdownHook(stop);
      }
    }
    if (!errors.isEmpty() && hooks.isShutdownInProgress()) {
      throw new SploutException(
          ErrorCode.INTERNAL, "Stopped. An unfinished build replaces nothing.");
    }
    errors.throwIfAny();
  }

  private <T> T runOne(String name, Build<T> build, ExecutorService pool)
      throws IOException, InterruptedException {
    try {
      return build.run(new StoppableProgress(progress, pool::isShutdown));
    } finally {
      progress.ended(name);
    }
  }

  private static void stop(ExecutorService pool) {
    pool.shutdownNow();
    try {
      pool.awaitTermination(STOP_PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
