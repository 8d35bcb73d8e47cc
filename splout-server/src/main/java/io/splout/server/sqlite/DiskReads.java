package io.splout.server.sqlite;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * Tells whether queries are waiting for the disk, from what Linux says that the process has read
 * from it. Reads that the system's cache answers do not count there.
 */
final class DiskReads {
  private static final Path COUNTERS = Path.of("/proc/self/io");
  private static final String FIELD = "read_bytes: ";

  /** The disk counts as busy if, on average, this share of the queries read a page from it. */
  private static final double SHARE_OF_QUERIES = 0.25;

  private static final int PAGE_BYTES = 4096;

  /** With fewer queries than this between two samples, there is nothing to overlap. */
  private static final int FEWEST_QUERIES = 10;

  private final LongAdder queries = new LongAdder();
  private final boolean isKnown = Files.isReadable(COUNTERS);
  private long bytesBefore = -1;
  private volatile boolean isBusy;

  void noteQuery() {
    queries.increment();
  }

  /** Tells whether the queries between the last two samples read much. */
  boolean isBusy() {
    return isBusy;
  }

  /** Only one thread may call this. */
  void sample() {
    long count = queries.sumThenReset();
    long before = bytesBefore;
    bytesBefore = isKnown && count >= FEWEST_QUERIES ? bytesRead() : -1;
    isBusy = before >= 0 && bytesBefore - before >= SHARE_OF_QUERIES * PAGE_BYTES * count;
  }

  private static long bytesRead() {
    try (Stream<String> lines = Files.lines(COUNTERS, StandardCharsets.ISO_8859_1)) {
      return lines
          .filter(line -> line.startsWith(FIELD))
          .mapToLong(line -> Long.parseLong(line.substring(FIELD.length())))
          .findAny()
          .orElse(-1);
    } catch (IOException e) {
      return -1;
    }
  }
}
