package io.splout.key;

import io.splout.error.SploutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of key text that together cover every key, each owned by a shard. As JSON, this is the
 * {@code partition-map} file.
 */
public record PartitionMap(List<Entry> partitionEntries) {
  /** The most partitions that a tablespace may have. */
  public static final int MAX_PARTITIONS = 50_000;

  /** The keys with {@code min < key <= max} by {@link String#compareTo}. Null is unbounded. */
  public record Entry(@Nullable String min, @Nullable String max, int shard) {}

  public PartitionMap {
    if (partitionEntries == null
        || partitionEntries.isEmpty()
        || partitionEntries.size() > MAX_PARTITIONS) {
      throw SploutException.badInput(
          "A partition map needs between 1 and " + MAX_PARTITIONS + " entries.");
    }
    partitionEntries = List.copyOf(partitionEntries);
    String previousMax = null;
    for (int i = 0; i < partitionEntries.size(); i++) {
      Entry entry = partitionEntries.get(i);
      boolean last = i == partitionEntries.size() - 1;
      if (entry.shard() < 0
          || !Objects.equals(entry.min(), previousMax)
          || (entry.max() == null) != last
          || (entry.min() != null
              && entry.max() != null
              && entry.min().compareTo(entry.max()) > 0)) {
        throw SploutException.badInput(
            "The partition map's ranges must follow each other from null to null, but entry %d is %s."
                .formatted(i, entry));
      }
      previousMax = entry.max();
    }
  }

  /**
   * Makes a map of the shards 0 to n from n ascending upper bounds. A repeated bound gives an empty
   * shard.
   */
  public static PartitionMap ofBounds(List<String> bounds) {
    List<Entry> entries = new ArrayList<>();
    String min = null;
    for (String max : bounds) {
      entries.add(new Entry(min, max, entries.size()));
      min = max;
    }
    entries.add(new Entry(min, null, entries.size()));
    return new PartitionMap(entries);
  }

  /** The one function that finds the shard of a key, given its {@link KeyText}. */
  public int shardOf(String key) {
    int low = 0;
    int high = partitionEntries.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      String max = partitionEntries.get(middle).max();
      if (max == null || key.compareTo(max) <= 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return partitionEntries.get(low).shard();
  }

  /** The shards' numbers, ascending. */
  public List<Integer> shards() {
    return partitionEntries.stream().map(Entry::shard).distinct().sorted().toList();
  }
}
