package io.splout.testing;

import io.splout.json.Json;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Moves replicated tables out of a test folder's shards, into files of their own. */
public final class TableFiles {
  private TableFiles() {}

  /** Moves one table with its indexes, and rewrites the manifest. */
  public static void moveOutOfShards(Path folder, String name) throws Exception {
    Manifest manifest =
        Manifest.parse(Files.readAllBytes(folder.resolve("manifest.json")), "the manifest");
    int number = (int) manifest.tables().stream().filter(table -> table.file() != null).count();
    Path file = folder.resolve("store/table-" + number + ".db");
    Files.copy(folder.resolve("store/0.db"), file, StandardCopyOption.REPLACE_EXISTING);
    for (Manifest.Table other : manifest.tables()) {
      if (!other.name().equals(name)) {
        drop(file, other.name());
      }
    }
    List<Manifest.Shard> shards = new ArrayList<>();
    for (Manifest.Shard shard : manifest.shards()) {
      Path path = folder.resolve("store/" + shard.shard() + ".db");
      drop(path, name);
      shards.add(new Manifest.Shard(shard.shard(), shard.rows(), Files.size(path), sha256(path)));
    }
    Manifest.TableFile moved = new Manifest.TableFile(number, Files.size(file), sha256(file));
    List<Manifest.Table> tables =
        manifest.tables().stream()
            .map(table -> table.name().equals(name) ? withFile(table, moved) : table)
            .toList();
    PartitionMap map =
        Json.read(
            Files.readAllBytes(folder.resolve("partition-map")), PartitionMap.class, "the map");
    SampleTablespace.describe(folder, manifest.name(), map, manifest.keyTypes(), tables, shards);
  }

  private static Manifest.Table withFile(Manifest.Table table, Manifest.TableFile file) {
    return new Manifest.Table(
        table.name(),
        table.columns(),
        true,
        List.of(),
        table.proven(),
        table.indexes(),
        table.rows(),
        table.timestamps(),
        table.search(),
        table.nulls(),
        table.maxShrink(),
        file);
  }

  private static void drop(Path file, String table) throws SQLException {
    try (Connection sqlite =
            DriverManager.getConnection("jdbc:sqlite:" + file + "?synchronous=OFF");
        Statement statement = sqlite.createStatement()) {
      statement.execute("DROP TABLE IF EXISTS " + SqlNames.quote(table));
    }
  }

  private static String sha256(Path file) throws IOException {
    return Sha256.of(Files.readAllBytes(file));
  }
}
