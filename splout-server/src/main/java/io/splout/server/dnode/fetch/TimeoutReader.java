package io.splout.server.dnode.fetch;

import io.splout.error.SploutException;
import io.splout.server.process.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a stream with a timeout. The reads run on a thread of their own, so that the caller can
 * give up on them, because a read from a hung mount responds to neither a timeout nor an interrupt.
 */
final class TimeoutReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TimeoutReader.class);
  private static final int MOST_HUNG = 64;

  private final Duration timeout;
  private final AtomicInteger hung;
  private final ExecutorService reader =
      Executors.newSingleThreadExecutor(Workers.daemons("fetch-read"));
  private @Nullable InputStream input;

  /**
   * @param timeout how long one read may take
   * @param hung a shared count of the reading threads that were abandoned and have not yet returned
   */
  TimeoutReader(Duration timeout, AtomicInteger hung) {
    this.timeout = timeout;
    this.hung = hung;
  }

  /**
   * Reads into the buffer, and returns the number of bytes, or -1 at the end of the stream. The
   * first call opens the stream.
   */
  int read(Callable<InputStream> open, byte[] buffer) throws IOException, InterruptedException {
    if (hung.get() >= MOST_HUNG) {
      throw new IOException(MOST_HUNG + " earlier reads still hang");
    }
    Future<Integer> read = reader.submit(() -> fill(open, buffer));
    try {
      return read.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new IOException("stalled, with no bytes for " + timeout.toMillis() + " ms", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      if (e.getCause() instanceof SploutException explained) {
        throw new OutOfReachException(explained.getMessage(), false);
      }
      throw new IOException(e.getMessage(), e);
    } finally {
      read.cancel(true);
    }
  }

  private int fill(Callable<InputStream> open, byte[] buffer) throws Exception {
    if (input == null) {
      input = open.call();
    }
    return input.read(buffer);
  }

  @Override
  public void close() {
    hung.incrementAndGet();
    reader.execute(
        () -> {
          try {
            if (input != null) {
              input.close();
            }
          } catch (IOException e) {
            LOG.debug("A stream did not close", e);
          } finally {
            hung.decrementAndGet();
          }
        });
    reader.shutdown();
  }
}
