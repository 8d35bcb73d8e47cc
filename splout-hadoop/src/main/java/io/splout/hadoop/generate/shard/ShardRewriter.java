package io.splout.hadoop.generate.shard;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.manifest.ShardChanges;
import java.io.File;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** Applies an update's changes to a local copy of a shard or of a replicated table's file. */
public final class ShardRewriter {
  /**
   * Changes that are larger than this share of their shard are no cheaper to apply than to copy.
   */
  private static final double LARGEST_SHARE = 0.25;

  /** In a shard this small, any changes seem large, because their file has some pages anyway. */
  private static final long SMALL_CHANGES_BYTES = 64 << 10;

  private ShardRewriter() {}

  /**
   * Returns whether a DNode can repeat this from the file of changes. It cannot if the shard also
   * needed a new index or new statistics.
   */
  public static boolean apply(
      TablespacePlan plan,
      File shard,
      File changes,
      List<ChangeFinder.Difference> differences,
      Runnable heartbeat)
      throws SQLException {
    boolean isLarge =
        changes.length() > Math.max(SMALL_CHANGES_BYTES, LARGEST_SHARE * shard.length());
    try (Connection connection =
        new SQLiteConfig().createConnection("jdbc:sqlite:" + shard.toPath().toUri())) {
      ShardChanges.apply(connection, changes.toPath());
    } catch (SQLException e) {
      if (e.getErrorCode() != SQLiteErrorCode.SQLITE_CONSTRAINT.code) {
        throw e;
      }
      throw new SploutException(
          ErrorCode.BAD_INPUT,
          "The changes break a unique index: %s. Match the rows on that index's columns with --by."
              .formatted(e.getMessage()),
          e);
    }
    try (Connection connection = ShardWriter.connect(shard, heartbeat)) {
      int schemaVersion = schemaVersion(connection);
      for (ChangeFinder.Difference difference : differences) {
        String table = plan.tables().get(difference.table()).name();
        TwinIndexes.create(connection, table, difference.added().timestamps().forms());
      }
      if (!isLarge && schemaVersion(connection) == schemaVersion) {
        return true;
      }
      Statistics.gather(connection, plan.tables(), Map.of());
      return false;
    }
  }

  private static int schemaVersion(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet version = statement.executeQuery("PRAGMA schema_version")) {
      return version.getInt(1);
    }
  }
}
