package io.splout.manifest;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.key.KeyType;
import io.splout.schema.Column;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A tablespace folder's description of itself: {@code manifest.json}. It holds no time or path, so
 * the same input gives the same manifest.
 *
 * @param partitionMapSha256 the checksum of the {@code partition-map} file that belongs with these
 *     shards
 * @param views those that every shard has; the property is optional in JSON
 * @param checks what must hold of this version before it goes live
 * @param definitionSha256 the checksum of the descriptor's parts that shape the shards, so that an
 *     update can tell whether it was given the same one. It is null in format 1.
 * @param updatedRows how many rows of partitioned tables updates have added or removed since the
 *     last full build
 * @param snapshots the states of the Delta Lake and Iceberg tables that the full build read
 */
public record Manifest(
    int formatVersion,
    @JsonProperty(required = true) String name,
    @JsonProperty(required = true) List<KeyType> keyTypes,
    @JsonProperty(required = true) String partitionMapSha256,
    @JsonProperty(required = true) List<Table> tables,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<View> views,
    @JsonProperty(required = true) List<Shard> shards,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Check> checks,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String definitionSha256,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) long updatedRows,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Snapshot> snapshots) {
  public static final int FORMAT_VERSION = 2;

  /** Format 1 has every replicated table inside every shard, and lacks some properties. */
  private static final int OLDEST_FORMAT_VERSION = 1;

  public Manifest {
    checks = checks == null ? List.of() : checks;
    snapshots = snapshots == null ? List.of() : snapshots;
    views = views == null ? List.of() : views;
    requireAll(name, keyTypes, partitionMapSha256, tables, views, shards, checks, snapshots);
  }

  /** Describes a tablespace that has no checks, and that cannot be updated. */
  public Manifest(
      int formatVersion,
      String name,
      List<KeyType> keyTypes,
      String partitionMapSha256,
      List<Table> tables,
      List<View> views,
      List<Shard> shards) {
    this(
        formatVersion,
        name,
        keyTypes,
        partitionMapSha256,
        tables,
        views,
        shards,
        List.of(),
        null,
        0,
        List.of());
  }

  /**
   * @param replicated whether a query on any shard sees the whole table
   * @param proven whether the rows certainly lie where {@code replicated} and {@code
   *     partitionFields} say: plain columns decided it, and no statement could have changed it
   * @param indexes as a descriptor spells them, such as {@code "a, c desc"}, automatic ones too
   * @param rows how many rows were read from the inputs. A replicated row counts once.
   * @param timestamps the form of each timestamp column, by its declared name. A column is left out
   *     if its form is not known, and may then hold any value.
   * @param search the columns that its {@link SearchTable} indexes; the property is optional in
   *     JSON
   * @param nulls how many of the {@code rows} are NULL in each column that has any, by its declared
   *     name. It is null in format 1, which does not say.
   * @param maxShrink the share of its rows that a deploy may take away, or null for the default
   * @param file where a replicated table is kept for all shards, or null if the shards hold it
   */
  public record Table(
      String name,
      List<Column> columns,
      boolean replicated,
      List<String> partitionFields,
      boolean proven,
      List<String> indexes,
      long rows,
      Map<String, TimestampForm> timestamps,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> search,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, Long> nulls,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double maxShrink,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable TableFile file) {
    public static final double DEFAULT_MAX_SHRINK = 0.33;

    public Table {
      if (nulls != null) {
        nulls = Collections.unmodifiableMap(new TreeMap<>(nulls));
        requireAll(nulls.values().toArray());
      }
      search = search == null ? List.of() : search;
      requireAll(name, columns, partitionFields, indexes, search);
      columns.forEach(column -> requireAll(column.name(), column.type()));
      // The property is optional in JSON. Sorting the names keeps the manifest's bytes repeatable.
      timestamps =
          timestamps == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(timestamps));
      requireAll(timestamps.values().toArray());
    }

    /** Describes a table that lies in the shards, and whose NULLs were not counted. */
    public Table(
        String name,
        List<Column> columns,
        boolean replicated,
        List<String> partitionFields,
        boolean proven,
        List<String> indexes,
        long rows,
        Map<String, TimestampForm> timestamps,
        List<String> search) {
      this(
          name,
          columns,
          replicated,
          partitionFields,
          proven,
          indexes,
          rows,
          timestamps,
          search,
          null,
          null,
          null);
    }

    /** Describes a table with no search, in which no timestamp column has a known form. */
    public Table(
        String name,
        List<Column> columns,
        boolean replicated,
        List<String> partitionFields,
        boolean proven,
        List<String> indexes,
        long rows) {
      this(name, columns, replicated, partitionFields, proven, indexes, rows, Map.of(), List.of());
    }

    /**
     * Returns the same table with -1 rows, no count of NULLs and no file, which stand for "not
     * known".
     */
    public Table withoutCounts() {
      return new Table(
          name,
          columns,
          replicated,
          partitionFields,
          proven,
          indexes,
          -1,
          timestamps,
          search,
          null,
          maxShrink,
          null);
    }
  }

  /**
   * @param columns the names of its columns, in order
   * @param sql its CREATE VIEW statement, as SQLite stores it
   */
  public record View(String name, List<String> columns, String sql) {
    public View {
      requireAll(name, columns, sql);
    }
  }

  /**
   * @param rows how many rows of partitioned tables it holds
   * @param sha256 the checksum of the shard's file, in lower-case hexadecimal
   * @param changes how to make this file from an earlier one, or null if it must be copied whole
   */
  public record Shard(
      int shard,
      long rows,
      long bytes,
      String sha256,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Changes changes) {
    public Shard {
      requireAll(sha256);
    }

    public Shard(int shard, long rows, long bytes, String sha256) {
      this(shard, rows, bytes, sha256, null);
    }
  }

  /**
   * The SQLite file that holds one replicated table, with its indexes and its search table.
   *
   * @param number gives the file {@linkplain TablespaceLayout#tableFile its name}. No two tables of
   *     a tablespace have the same, and it is below {@link #MAX_FILES}.
   */
  public record TableFile(int number, long bytes, String sha256) {
    /** SQLite attaches at most 125 files to a connection. */
    public static final int MAX_FILES = 100;

    public TableFile {
      requireAll(sha256);
      if (number < 0 || number >= MAX_FILES) {
        throw SploutException.badInput(
            "a table's file has the number %d. Generate the tablespace again.".formatted(number));
      }
    }
  }

  /**
   * The {@linkplain ShardChanges file of changes} that an update left beside a shard.
   *
   * @param baseSha256 the checksum of the shard's earlier file, to which the changes apply
   * @param sha256 the checksum of the file of changes
   */
  public record Changes(String baseSha256, long bytes, String sha256) {
    public Changes {
      requireAll(baseSha256, sha256);
    }
  }

  /** The state of one input of a table, such as "Delta Lake version 7". */
  public record Snapshot(String table, String state) {
    public Snapshot {
      requireAll(table, state);
    }
  }

  /** A query that must give one true value. */
  public record Check(String name, String sql) {
    public Check {
      requireAll(name, sql);
    }
  }

  /** JSON can put a null anywhere, whatever the types say. */
  private static void requireAll(@Nullable Object... parts) {
    for (Object part : parts) {
      if (part == null) {
        throw SploutException.badInput(
            "a part of the manifest is missing or null. Generate the tablespace again.");
      } else if (part instanceof List<?> list) {
        requireAll(list.toArray());
      }
    }
  }

  /** Refuses a format that this release does not know, before it looks at anything else. */
  public static Manifest parse(byte[] json, String source) {
    int version = Json.read(json, JsonNode.class, source).path("formatVersion").asInt();
    if (version < OLDEST_FORMAT_VERSION || version > FORMAT_VERSION) {
      throw SploutException.badInput(
          "%s has format version %d, and this release reads %d to %d. Upgrade Splout, or generate again."
              .formatted(source, version, OLDEST_FORMAT_VERSION, FORMAT_VERSION));
    }
    return Json.read(json, Manifest.class, source);
  }
}
