package io.splout.server.rpc;

import io.splout.manifest.TablespaceLayout;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file that a deploying client sends.
 *
 * @param changes whether it holds only an update's changes to the shard
 */
public record UploadedFile(ShardId shard, boolean changes) {
  private static final Pattern CHANGES = Pattern.compile("(\\d{1,9})\\.changes\\.gz");

  /** Reads a {@link #name}. */
  public static UploadedFile named(String tablespace, long version, String name) {
    Matcher changes = CHANGES.matcher(name);
    return changes.matches()
        ? new UploadedFile(
            new ShardId(tablespace, version, Integer.parseInt(changes.group(1))), true)
        : new UploadedFile(ShardId.ofFile(tablespace, version, name), false);
  }

  /** Returns the file's name in the {@code store} of a tablespace folder. */
  public String name() {
    return changes ? TablespaceLayout.changesFile(shard.shard()) : shard.fileName();
  }
}
