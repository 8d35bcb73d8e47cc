package io.splout.server.dnode.fetch;

import io.splout.manifest.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;

/**
 * Computes the checksum of a large local file without disturbing queries. The work is limited to a
 * rate, reports its progress, and stops when the thread is interrupted.
 */
public final class Checksums {
  private static final int SLICE_BYTES = 64 << 10;

  private Checksums() {}

  public static String of(InputStream input, RateLimiter limiter, ProgressListener progress)
      throws IOException, InterruptedException {
    MessageDigest digest = Sha256.newDigest();
    byte[] buffer = new byte[Math.min(1 << 17, limiter.chunkBytes())];
    long total = 0;
    for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
      update(digest, buffer, count);
      total += count;
      progress.advanced(count, total);
      limiter.pay(count);
    }
    return Sha256.finish(digest);
  }

  /**
   * Adds bytes to the digest, and yields the core after each slice. A query that wakes up would
   * otherwise wait for the scheduler's next turn, which is milliseconds away. On an idle node,
   * yielding costs nothing.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Only latency depends on it.
  static void update(MessageDigest digest, byte[] bytes, int count) {
    for (int offset = 0; offset < count; offset += SLICE_BYTES) {
      digest.update(bytes, offset, Math.min(SLICE_BYTES, count - offset));
      Thread.yield();
    }
  }
}
