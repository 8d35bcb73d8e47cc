package io.splout.server.cluster.controller;

import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** How all the tablespaces of one deploy differ from their live versions, in words for people. */
final class Differences {
  /** The catalog keeps this text for every recent deploy, so it must stay short. */
  private static final int MOST_LINES = 20;

  private enum Weight {
    REFUSED,
    FORCED,
    HARMLESS
  }

  private record Line(Weight weight, String text) {}

  private final List<Line> lines = new ArrayList<>();

  /**
   * @param forced the tablespaces whose objections do not stop the deploy
   */
  Differences(Catalog catalog, List<Version> staged, List<String> forced) {
    for (Version version : staged) {
      String name = version.tablespace();
      Tablespace live = catalog.tablespaces().get(name);
      if (live != null) {
        VersionComparison comparison =
            new VersionComparison(name, live.currentVersion().contents(), version.contents());
        Weight weight = forced.contains(name) ? Weight.FORCED : Weight.REFUSED;
        comparison.objections().forEach(text -> add(weight, name, text));
        comparison.notes().forEach(text -> add(Weight.HARMLESS, name, text));
      }
    }
    lines.sort(Comparator.comparing(Line::weight));
  }

  private void add(Weight weight, String tablespace, String text) {
    String mark = weight == Weight.FORCED ? " (forced)" : "";
    lines.add(new Line(weight, "%s: %.400s%s.".formatted(tablespace, text, mark)));
  }

  boolean refuse() {
    return lines.stream().anyMatch(line -> line.weight() == Weight.REFUSED);
  }

  /** Returns the differences, the gravest first. */
  List<String> summary() {
    return shortened(lines);
  }

  /** Returns the opening, the differences on lines of their own, and the remedy on the last. */
  String refusal(String opening) {
    List<Line> refused = lines.stream().filter(line -> line.weight() == Weight.REFUSED).toList();
    List<Line> others = lines.subList(refused.size(), lines.size());
    StringBuilder text = new StringBuilder(opening);
    shortened(refused).forEach(line -> text.append("\n  ").append(line));
    if (!others.isEmpty()) {
      text.append("\nOther differences:");
      shortened(others).forEach(line -> text.append("\n  ").append(line));
    }
    return text + "\nIf that is intended, deploy with --force, or \"force\": true in the request.";
  }

  private static List<String> shortened(List<Line> all) {
    List<String> shown = new ArrayList<>(all.stream().limit(MOST_LINES).map(Line::text).toList());
    if (all.size() > MOST_LINES) {
      shown.add("And " + (all.size() - MOST_LINES) + " more.");
    }
    return List.copyOf(shown);
  }
}
