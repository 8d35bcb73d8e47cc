package io.splout.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code GET /api/dnode/{dnode}}. Counts are since the DNode started.
 *
 * @param slowQueries how many queries, or parts of queries across shards, were slow on this DNode
 */
public record DNodeDetails(
    String name,
    String url,
    long upSince,
    long usedBytes,
    long freeBytes,
    List<Stored> versions,
    long queries,
    long failedQueries,
    long slowQueries,
    double meanMillis,
    @Nullable Failure lastFailure) {

  /** The DNode's part of one version. */
  public record Stored(
      String tablespace, long version, List<Integer> shards, long bytes, String folder) {}

  public record Failure(long at, String message) {}
}
