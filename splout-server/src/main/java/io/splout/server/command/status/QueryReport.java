package io.splout.server.command.status;

import io.splout.wire.QueryStatistics;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Prints the shapes of query that have taken the most time on one QNode, for each tablespace. */
public final class QueryReport {
  private static final int SHAPES_SHOWN = 20;

  private QueryReport() {}

  public static void print(List<QueryStatistics> tablespaces, PrintWriter out) throws IOException {
    if (tablespaces.isEmpty()) {
      out.println("No tablespace is deployed.");
    }
    String gap = "";
    for (QueryStatistics statistics : tablespaces) {
      List<QueryStatistics.Shape> shapes = statistics.shapes();
      out.printf(
          "%sQueries of %s on the QNode %s since %s:%s%n",
          gap,
          statistics.tablespace(),
          statistics.qnode(),
          ReportTables.time(statistics.since()),
          shapes.isEmpty() ? " none has run." : "");
      ReportTables.print(
          out,
          List.of(
              "calls",
              "total ms",
              "p99 ms",
              "rows",
              "errors",
              "route",
              "scans",
              "add to indexes",
              "sql"),
          shapes.stream().limit(SHAPES_SHOWN).toList(),
          QueryReport::shapeRow);
      if (shapes.size() > SHAPES_SHOWN) {
        out.printf(
            "%d more shapes took less time. --json lists them.%n", shapes.size() - SHAPES_SHOWN);
      }
      if (statistics.refused() > 0) {
        out.println("Refused before they had a shape: " + statistics.refused());
      }
      gap = System.lineSeparator();
    }
  }

  private static List<Object> shapeRow(QueryStatistics.Shape shape) {
    List<String> scans = Objects.requireNonNullElse(shape.scans(), List.of("unknown"));
    return List.of(
        shape.calls(),
        shape.totalMillis(),
        shape.p99Millis(),
        shape.rows(),
        shape.errors(),
        String.join(" ", shape.routes().keySet()),
        scans.isEmpty() ? "no" : String.join(" ", scans),
        shape.indexes().stream()
            .map(index -> index.table() + ": \"" + index.entry() + "\"")
            .collect(Collectors.joining("; ")),
        (shape.customer() ? "(customers) " : "") + shape.sql());
  }
}
