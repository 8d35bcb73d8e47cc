package io.splout.hadoop.generate;

import io.splout.hadoop.filesystem.FolderSwap;
import io.splout.hadoop.filesystem.StoreFile;
import io.splout.hadoop.generate.job.Losses;
import io.splout.hadoop.generate.sample.Sample;
import io.splout.hadoop.row.BadValueException;
import io.splout.manifest.Manifest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/**
 * What a build made.
 *
 * @param gaps by table, a line on each column that some of its files lack
 * @param changedTables by table, the statement that may change its rows, after which a row may no
 *     longer be in the shard of its key
 * @param missingNumbers empty numbers and NaNs, which were stored as null
 * @param droppedRows rows that record processors left out
 * @param rejectedRows bad rows that {@code maxBadRows} let pass; they are in {@link #rejectsFile}
 * @param hotKeys heavy keys that the sample found, heaviest first, each with its shard
 * @param reusedInPlaceOf the descriptor's {@code nPartitions}, if a given map was used instead
 */
public record Summary(
    Path folder,
    Manifest manifest,
    Map<String, List<String>> gaps,
    Map<String, String> changedTables,
    long missingNumbers,
    long droppedRows,
    long rejectedRows,
    List<PlacedKey> hotKeys,
    OptionalInt reusedInPlaceOf,
    Duration time) {
  private static final int MOST_KEYS_NAMED = 5;

  /** The size of a smaller shard depends more on SQLite's pages than on its data. */
  private static final long LEAST_BYTES_TO_ADVISE = 64 << 10;

  /** A key's text, its estimated share of all partitioned bytes, and where it went. */
  public record PlacedKey(String key, double share, int shard) {}

  public Path rejectsFile() {
    return new Path(folder, FolderSwap.REJECTS);
  }

  /** Says how far the largest shard is above the mean size, where 0.1 means 10%. */
  public double skew() {
    return sizes().getMax() / sizes().getAverage() - 1;
  }

  /** Describes the build in a few lines for a person to read. */
  public String describe() {
    StringBuilder text = new StringBuilder();
    LongSummaryStatistics sizes = sizes();
    text.append(
        line(
            "Generated %s in %.1f s: %d shard(s), %,d bytes, in %s",
            manifest.name(),
            time.toMillis() / 1000.0,
            sizes.getCount(),
            StoreFile.allOf(manifest).stream().mapToLong(StoreFile::bytes).sum(),
            folder));
    for (Manifest.Table table : manifest.tables()) {
      text.append(
          line(
              "  %s: %,d rows%s",
              table.name(), table.rows(), table.replicated() ? ", replicated" : ""));
      if (table.rows() == 0) {
        text.append(
            line(
                "    Warning: '%s' is empty. To fail such a build, give it 'minRows'.",
                table.name()));
      }
      String reason = changedTables.get(table.name());
      if (reason != null) {
        text.append(
            line(
                "    Warning: queries on '%s' will need a key or a partition. %s.",
                table.name(), reason));
      }
      manifest.snapshots().stream()
          .filter(snapshot -> snapshot.table().equals(table.name()))
          .forEach(snapshot -> text.append(line("    Read from %s", snapshot.state())));
      gaps.getOrDefault(table.name(), List.of()).forEach(gap -> text.append(line("    %s", gap)));
    }
    if (sizes.getCount() > 1) {
      text.append(
          line(
              "  Shards of %,d to %,d bytes; the largest is %.0f%% above the mean",
              sizes.getMin(), sizes.getMax(), 100 * skew()));
    }
    reusedInPlaceOf.ifPresent(
        asked ->
            text.append(
                asked == sizes.getCount()
                    ? line("  Reused the given partition map")
                    : line(
                        "  Reused the given partition map: its %d shard(s) replace nPartitions (%d)",
                        sizes.getCount(), asked)));
    if (sizes.getMax() >= LEAST_BYTES_TO_ADVISE && skew() > Sample.TOLERANCE) {
      text.append(imbalance());
    }
    new Losses(missingNumbers, droppedRows, rejectedRows)
        .describe(folder)
        .forEach(loss -> text.append(line("%s", loss)));
    return text.toString();
  }

  private String imbalance() {
    if (reusedInPlaceOf.isPresent()) {
      return line("  To balance the shards, build without the given map.");
    }
    double most = sizes().getAverage() * (1 + Sample.TOLERANCE);
    String named =
        hotKeys.stream()
            .filter(hot -> manifest.shards().get(hot.shard()).bytes() > most)
            .limit(MOST_KEYS_NAMED)
            .map(
                hot ->
                    line(
                        "  The key '%s' has about %.0f%% of the data, all in shard %d",
                        BadValueException.shown(hot.key()), 100 * hot.share(), hot.shard()))
            .collect(Collectors.joining());
    return named.isEmpty()
        ? line("  If the sample missed some large rows, --sampling-type FULL_SCAN finds them.")
        : named + line("  A key is never split. Add a partition field, or use fewer partitions.");
  }

  private LongSummaryStatistics sizes() {
    return manifest.shards().stream().mapToLong(Manifest.Shard::bytes).summaryStatistics();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String line(String format, Object... values) {
    return String.format(Locale.ROOT, format, values) + System.lineSeparator();
  }
}
