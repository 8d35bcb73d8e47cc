package io.splout.server.sqlite;

import io.splout.manifest.ShardChanges;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;

/** Applies an update's changes to a staging copy of a shard. A served file is never written. */
public final class ShardEditor {
  private static final int INSTRUCTIONS_PER_REPORT = 100_000;

  private ShardEditor() {}

  /**
   * Changes the copy in place, and stops early if the thread is interrupted.
   *
   * @param changes the unpacked {@linkplain ShardChanges file of changes}
   * @param onWork runs many times a second for as long as SQLite makes progress
   */
  public static void apply(Path copy, Path changes, Runnable onWork)
      throws IOException, InterruptedException {
    try (Connection shard = new SQLiteConfig().createConnection("jdbc:sqlite:" + copy.toUri())) {
      ProgressHandler.setHandler(
          shard,
          INSTRUCTIONS_PER_REPORT,
          new ProgressHandler() {
            @Override
            protected int progress() {
              onWork.run();
              return Thread.currentThread().isInterrupted() ? 1 : 0;
            }
          });
      ShardChanges.apply(shard, changes);
    } catch (SQLException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw new IOException(SqliteErrors.message(e), e);
    }
  }
}
