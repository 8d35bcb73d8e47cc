package io.splout.manifest;

import io.splout.error.SploutException;
import java.util.regex.Pattern;

/** The names in a tablespace folder. */
public final class TablespaceLayout {
  public static final String MANIFEST = "manifest.json";
  public static final String PARTITION_MAP = "partition-map";
  public static final String INIT_STATEMENTS = "init-statements";
  public static final String STORE = "store";

  /** Splout 0.3's name for SQLite, the only engine. */
  public static final String ENGINE = "com.splout.db.engine.DefaultEngine";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,128}");

  private TablespaceLayout() {}

  /** A shard's file name in {@link #STORE}. */
  public static String shardFile(int shard) {
    return shard + ".db";
  }

  /** Returns the name in {@link #STORE} of the file that holds a replicated table. */
  public static String tableFile(int number) {
    return "table-" + number + ".db";
  }

  /** Returns the name in {@link #STORE} of the changes that the last update made to a shard. */
  public static String changesFile(int shard) {
    return shard + ".changes.gz";
  }

  /** Refuses any engine but SQLite. */
  public static void checkEngine(String engine) {
    if (!engine.equals(ENGINE)) {
      throw SploutException.badInput(
          "The engine '%.200s' is not supported. The only one is %s, which is SQLite."
              .formatted(engine, ENGINE));
    }
  }

  /** Returns a name that is safe in a path, a URL and ZooKeeper, and refuses any other. */
  public static String checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw SploutException.badInput(
          "'%.200s' cannot name a tablespace. Use 1 to 128 letters, digits, '_' and '-'."
              .formatted(name));
    }
    return name;
  }
}
