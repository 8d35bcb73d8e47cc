package io.splout.server.dnode.fetch;

/** Receives the progress of a fetch or a checksum. */
@FunctionalInterface
public interface ProgressListener {
  /** Reports that {@code count} more bytes were read, which makes {@code total} in this attempt. */
  void advanced(int count, long total);
}
