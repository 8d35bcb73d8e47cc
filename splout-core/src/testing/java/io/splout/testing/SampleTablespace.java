package io.splout.testing;

import io.splout.json.Json;
import io.splout.key.KeyType;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.schema.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Writes a tablespace folder without Hadoop. Its table {@code items(key, label)} has the keys
 * {@code k00} to {@code k99}, all with one label, by which a test tells versions apart.
 */
public final class SampleTablespace {
  public static final int KEYS = 100;

  private SampleTablespace() {}

  public static String key(int number) {
    return "k%02d".formatted(number);
  }

  /** Returns the folder's {@code store}, as a deploy names it. */
  public static String write(Path folder, int shards, String label) throws Exception {
    Path store = Files.createDirectories(folder.resolve("store"));
    PartitionMap map =
        PartitionMap.ofBounds(
            IntStream.range(1, shards).mapToObj(s -> key(s * KEYS / shards)).toList());
    List<Manifest.Shard> files = new ArrayList<>();
    for (int shard : map.shards()) {
      Path file = store.resolve(shard + ".db");
      List<String> keys =
          IntStream.range(0, KEYS)
              .mapToObj(SampleTablespace::key)
              .filter(key -> map.shardOf(key) == shard)
              .toList();
      writeShard(file, keys, label);
      files.add(
          new Manifest.Shard(
              shard, keys.size(), Files.size(file), Sha256.of(Files.readAllBytes(file))));
    }
    Manifest.Table items =
        new Manifest.Table(
            "items",
            Schema.parse("key:string, label:string").columns(),
            false,
            List.of("key"),
            true,
            List.of("key"),
            KEYS);
    describe(folder, "sample", map, List.of(KeyType.STRING), List.of(items), files);
    return "file:" + store;
  }

  /**
   * Gives a written folder the replicated table {@code notes(note)}, of one row, in its own file.
   */
  public static void addNotes(Path folder, String note) throws Exception {
    Path file = folder.resolve("store/table-0.db");
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = sqlite.createStatement()) {
      statement.execute("PRAGMA synchronous = OFF");
      statement.execute("CREATE TABLE notes (note TEXT)");
      try (PreparedStatement insert = sqlite.prepareStatement("INSERT INTO notes VALUES (?)")) {
        insert.setString(1, note);
        insert.execute();
      }
    }
    Manifest manifest =
        Manifest.parse(Files.readAllBytes(folder.resolve("manifest.json")), "the manifest");
    List<Manifest.Table> tables = new ArrayList<>(manifest.tables());
    tables.add(
        new Manifest.Table(
            "notes",
            Schema.parse("note:string").columns(),
            true,
            List.of(),
            true,
            List.of(),
            1,
            Map.of(),
            List.of(),
            null,
            null,
            new Manifest.TableFile(0, Files.size(file), Sha256.of(Files.readAllBytes(file)))));
    PartitionMap map =
        Json.read(
            Files.readAllBytes(folder.resolve("partition-map")), PartitionMap.class, "the map");
    describe(folder, manifest.name(), map, manifest.keyTypes(), tables, manifest.shards());
  }

  /** Writes the partition map, and the manifest that belongs with it. */
  public static void describe(
      Path folder,
      String name,
      PartitionMap map,
      List<KeyType> keyTypes,
      List<Manifest.Table> tables,
      List<Manifest.Shard> shards)
      throws Exception {
    byte[] mapFile = Json.write(map);
    Files.write(folder.resolve("partition-map"), mapFile);
    Files.write(
        folder.resolve("manifest.json"),
        Json.write(
            new Manifest(
                Manifest.FORMAT_VERSION,
                name,
                keyTypes,
                Sha256.of(mapFile),
                tables,
                List.of(),
                shards)));
  }

  private static void writeShard(Path file, List<String> keys, String label) throws Exception {
    Files.deleteIfExists(file);
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = sqlite.createStatement()) {
      statement.execute("PRAGMA synchronous = OFF");
      statement.execute("CREATE TABLE items (key TEXT, label TEXT)");
      statement.execute("CREATE INDEX items_key ON items (key)");
      try (PreparedStatement insert = sqlite.prepareStatement("INSERT INTO items VALUES (?, ?)")) {
        for (String key : keys) {
          insert.setString(1, key);
          insert.setString(2, label);
          insert.execute();
        }
      }
    }
  }
}
