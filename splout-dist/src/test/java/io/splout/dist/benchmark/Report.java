package io.splout.dist.benchmark;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** The figures of a run as Markdown. A figure that was not measured is NaN, and judges nothing. */
final class Report {
  private final List<String> targets = new ArrayList<>();
  private final List<String> tables = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private boolean failures;

  /** One figure for each round. */
  static final class Rounds {
    private final List<Double> values = new ArrayList<>();

    void add(double value) {
      values.add(value);
    }

    DoubleSummaryStatistics range() {
      return values.stream().mapToDouble(value -> value).summaryStatistics();
    }

    double median() {
      List<Double> sorted = values.stream().sorted().toList();
      int size = sorted.size();
      return size == 0 ? Double.NaN : (sorted.get((size - 1) / 2) + sorted.get(size / 2)) / 2;
    }
  }

  static String figure(double value, String format) {
    return Double.isNaN(value) ? "not measured" : format.formatted(value);
  }

  /** Adds a row that compares two figures. The bound is NaN if there is no target. */
  void ratio(
      String measure,
      String format,
      double ours,
      String peer,
      double theirs,
      boolean atLeast,
      double bound) {
    double ratio = ours / theirs;
    boolean met = atLeast ? ratio >= bound : ratio <= bound;
    targets.add(
        row(
            measure,
            figure(ours, format),
            peer + ": " + figure(theirs, format),
            figure(ratio, "%.2f"),
            Double.isNaN(bound) ? "none" : (atLeast ? "at least " : "at most ") + bound,
            Double.isNaN(bound)
                ? ""
                : Double.isNaN(ratio) ? "not judged" : met ? "met" : "**missed**"));
  }

  void target(String measure, String ours, String target, boolean met) {
    targets.add(row(measure, ours, "", "", target, met ? "met" : "**missed**"));
  }

  void table(String... heading) {
    tables.add("\n" + row(heading) + "|---".repeat(heading.length) + "|\n");
  }

  void line(String... cells) {
    tables.add(row(cells));
  }

  void note(String format, Object... values) {
    notes.add("- " + format.formatted(values) + "\n");
  }

  void failed(String where, long requests) {
    if (requests > 0) {
      failures = true;
      note("**%,d requests failed**: %s.", requests, where);
    }
  }

  boolean hasFailures() {
    return failures;
  }

  String markdown() {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return "Hardware: %d %s cores and %.0f GB of memory, with %s and Java %s.\n\n"
            .formatted(
                system.getAvailableProcessors(),
                system.getArch(),
                system.getTotalMemorySize() / (double) (1 << 30),
                system.getName(),
                System.getProperty("java.version"))
        + row("Measure", "Splout", "Against", "Ratio", "Target", "Result")
        + "|---".repeat(6)
        + "|\n"
        + String.join("", targets)
        + String.join("", tables)
        + "\n"
        + String.join("", notes);
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
