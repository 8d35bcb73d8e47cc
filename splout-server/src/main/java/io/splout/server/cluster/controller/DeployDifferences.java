package io.splout.server.cluster.controller;

import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Describes, for the operator, how all the tablespaces of one deploy differ from their live
 * versions.
 */
final class DeployDifferences {
  /** The catalog keeps this text for every recent deploy, so it must stay short. */
  private static final int MOST_LINES = 20;

  private enum Severity {
    REFUSED,
    FORCED,
    HARMLESS
  }

  private record Line(Severity severity, String text) {}

  private final List<Line> lines = new ArrayList<>();

  /**
   * @param forced the tablespaces whose objections do not stop the deploy
   */
  DeployDifferences(Catalog catalog, List<Version> staged, List<String> forced) {
    for (Version version : staged) {
      String name = version.tablespace();
      Tablespace live = catalog.tablespaces().get(name);
      if (live != null) {
        VersionComparison comparison =
            new VersionComparison(name, live.currentVersion().contents(), version.contents());
        Severity severity = forced.contains(name) ? Severity.FORCED : Severity.REFUSED;
        comparison.objections().forEach(text -> add(severity, name, text));
        comparison.notes().forEach(text -> add(Severity.HARMLESS, name, text));
      }
    }
    lines.sort(Comparator.comparing(Line::severity));
  }

  private void add(Severity severity, String tablespace, String text) {
    String mark = severity == Severity.FORCED ? " (forced)" : "";
    lines.add(new Line(severity, "%s: %.400s%s.".formatted(tablespace, text, mark)));
  }

  /** Returns whether some difference stops the deploy. */
  boolean isRefused() {
    return lines.stream().anyMatch(line -> line.severity() == Severity.REFUSED);
  }

  /** Returns the differences, the gravest first. */
  List<String> summary() {
    return shortened(lines);
  }

  /** Returns the opening, the differences on lines of their own, and the remedy on the last. */
  String refusal(String opening) {
    List<Line> refused =
        lines.stream().filter(line -> line.severity() == Severity.REFUSED).toList();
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
