package io.splout.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code GET /api/deploy/{version}}. Once a QNode says {@code FINISHED}, it answers
 * queries from that version.
 *
 * @param message why it ended as it did; empty while it runs
 * @param dnodes each DNode's progress while it runs
 * @param uploads shards that the caller should send, if it offered to
 * @param changes a sentence for each of the main differences from the versions that it replaces
 * @param checking the check that it waits for, or null if it is still copying or has ended
 * @param bytesSent what the DNodes have received, from the folder, from each other and by upload.
 *     It is 0 once a deploy has failed or is cancelled.
 */
public record DeployStatus(
    long version,
    State state,
    List<String> tablespaces,
    String message,
    List<Progress> dnodes,
    List<DeployUpload> uploads,
    List<String> changes,
    @Nullable Checking checking,
    long bytesSent) {

  public enum State {
    RUNNING,
    FINISHED,
    FAILED,
    CANCELLED
  }

  /**
   * @param number this check's place among the deploy's {@code checks}, from 1
   */
  public record Checking(String tablespace, String name, int number, int checks) {}

  /** {@code bytes} is 0 for a folder without a manifest, whose sizes are not known beforehand. */
  public record Progress(String dnode, int shardsDone, int shards, long bytesDone, long bytes) {}
}
