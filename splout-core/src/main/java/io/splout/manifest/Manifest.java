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
 * @param partitionMapSha256 of the {@code partition-map} file that belongs with these shards
 * @param views those that every shard has; the property is optional in JSON
 */
public record Manifest(
    int formatVersion,
    @JsonProperty(required = true) String name,
    @JsonProperty(required = true) List<KeyType> keyTypes,
    @JsonProperty(required = true) String partitionMapSha256,
    @JsonProperty(required = true) List<Table> tables,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<View> views,
    @JsonProperty(required = true) List<Shard> shards) {
  public static final int FORMAT_VERSION = 1;

  public Manifest {
    views = views == null ? List.of() : views;
    requireAll(name, keyTypes, partitionMapSha256, tables, views, shards);
  }

  /**
   * @param replicated whether every shard holds the whole table
   * @param proven whether the rows certainly lie where {@code replicated} and {@code
   *     partitionFields} say: plain columns decided it, and no statement could have changed it
   * @param indexes as a descriptor spells them, such as {@code "a, c desc"}, automatic ones too
   * @param rows read from the inputs; a replicated row counts once
   * @param timestamps the form of each timestamp column, by its declared name. A column is left out
   *     if its form is not known, and may then hold any value.
   * @param search the columns that its {@link SearchTable} indexes; the property is optional in
   *     JSON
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
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> search) {
    public Table {
      search = search == null ? List.of() : search;
      requireAll(name, columns, partitionFields, indexes, search);
      columns.forEach(column -> requireAll(column.name(), column.type()));
      // The property is optional in JSON. Sorting the names keeps the manifest's bytes repeatable.
      timestamps =
          timestamps == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(timestamps));
      requireAll(timestamps.values().toArray());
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

    public Table withRows(long count) {
      return new Table(
          name, columns, replicated, partitionFields, proven, indexes, count, timestamps, search);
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
   * @param rows of partitioned tables
   * @param sha256 of the shard's file, in lower-case hexadecimal
   */
  public record Shard(int shard, long rows, long bytes, String sha256) {
    public Shard {
      requireAll(sha256);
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
    if (version != FORMAT_VERSION) {
      throw SploutException.badInput(
          "%s has format version %d, and this release reads %d. Upgrade Splout, or generate again."
              .formatted(source, version, FORMAT_VERSION));
    }
    return Json.read(json, Manifest.class, source);
  }
}
