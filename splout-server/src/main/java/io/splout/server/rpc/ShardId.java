package io.splout.server.rpc;

import io.splout.error.SploutException;
import io.splout.manifest.TablespaceLayout;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One shard of one version of a tablespace. A replicated table's file is stored, copied and checked
 * as a shard's is, so it has such an id too. No query can name it.
 *
 * @param shard the shard's number, or a {@linkplain #numberOfTableFile negative one} for a table's
 *     file
 */
public record ShardId(String tablespace, long version, int shard) {
  private static final Pattern FILE = Pattern.compile("(table-)?(\\d{1,9})(?:\\.db)?");

  /** Returns what stands for a shard's number in the id of the table file with this number. */
  public static int numberOfTableFile(int file) {
    return -1 - file;
  }

  /** Reads a {@link #fileName}, which may lack its extension. */
  public static ShardId ofFile(String tablespace, long version, String fileName) {
    Matcher name = FILE.matcher(fileName);
    if (!name.matches()) {
      throw SploutException.badInput(
          "'%.200s' names no file of a tablespace, as 3.db and table-0.db do.".formatted(fileName));
    }
    int number = Integer.parseInt(name.group(2));
    return new ShardId(
        tablespace, version, name.group(1) == null ? number : numberOfTableFile(number));
  }

  public boolean namesTableFile() {
    return shard < 0;
  }

  /** Returns the id of one of the same version's table files. */
  public ShardId tableFile(int file) {
    return new ShardId(tablespace, version, numberOfTableFile(file));
  }

  /** Returns the file's name in the {@code store} of a tablespace folder. */
  public String fileName() {
    return namesTableFile()
        ? TablespaceLayout.tableFile(-1 - shard)
        : TablespaceLayout.shardFile(shard);
  }

  @Override
  public String toString() {
    return "%s of %s, version %d"
        .formatted(namesTableFile() ? fileName() : "shard " + shard, tablespace, version);
  }
}
