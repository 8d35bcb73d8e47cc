package io.splout.wire;

import org.jspecify.annotations.Nullable;

/**
 * A file that no DNode can get by itself, and the DNode to send it to.
 *
 * @param shard the shard's number, or null if the file is a replicated table's
 * @param file the file's name in the folder's {@code store}
 * @param reason why that DNode cannot read the version's folder
 */
public record DeployUpload(
    String tablespace, @Nullable Integer shard, String file, String dnode, String reason) {
  public static final int MAX_PIECE_BYTES = 1 << 20;

  /**
   * The answer to a piece of the file. A piece that does not begin at {@code received} is ignored,
   * so one may be sent twice, and an empty one asks where to go on.
   *
   * @param received how much the DNode has; the file's size once it needs no more
   * @param nextBytes how large the next piece should be
   * @param pauseMillis how long the DNode's throttle asks the sender to wait
   */
  public record Receipt(long received, int nextBytes, long pauseMillis) {}
}
