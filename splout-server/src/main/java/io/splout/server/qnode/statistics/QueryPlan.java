package io.splout.server.qnode.statistics;

import io.splout.schema.SqlNames;
import io.splout.server.sqlite.PlanningDatabase.PlanRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads the output of {@code EXPLAIN QUERY PLAN}, whose loops are rows such as {@code SCAN o} and
 * {@code SEARCH o USING INDEX i (a=? AND b>?)}.
 *
 * @param tables the table that each name in the plan stands for. The names are folded.
 */
record QueryPlan(List<PlanRow> rows, Map<String, String> tables) {
  private static final String USING = " USING ";

  /** Returns the table of each loop that reads all of its rows. */
  List<String> scans() {
    List<String> scanned = new ArrayList<>();
    for (PlanRow row : rows) {
      String detail = row.detail();
      int using = detail.indexOf(USING);
      // SQLite reads a whole table to make an automatic index. It also says SEARCH, and names no
      // index, when it reads a whole table for min or max.
      boolean readsAll =
          detail.startsWith("SCAN ")
              || (detail.startsWith("SEARCH ")
                  && (using < 0 || detail.startsWith(USING + "AUTOMATIC ", using)));
      if (readsAll) {
        String name =
            detail
                .substring(detail.indexOf(' ') + 1, using < 0 ? detail.length() : using)
                .replaceFirst("( LEFT-JOIN| EXISTS)+$", "");
        String table = tables.get(SqlNames.fold(name).replaceFirst("^main\\.", ""));
        if (table != null && !isSubquery(name, row)) {
          scanned.add(table);
        }
      }
    }
    return scanned;
  }

  /** A subquery can have a table's name. The row that computes it then stands beside its loop. */
  private boolean isSubquery(String name, PlanRow loop) {
    return rows.contains(new PlanRow(loop.parent(), "CO-ROUTINE " + name))
        || rows.contains(new PlanRow(loop.parent(), "MATERIALIZE " + name));
  }

  /** Tells whether some loop finds its rows through an index whose name starts with the prefix. */
  boolean searches(String indexPrefix) {
    return !searchesOf(indexPrefix).isEmpty();
  }

  /** Returns the most columns of such an index by which a loop narrows its search. */
  int columnsSearched(String indexPrefix) {
    int most = 0;
    for (String detail : searchesOf(indexPrefix)) {
      int start = detail.indexOf(" (", detail.indexOf(indexPrefix));
      String terms = start < 0 ? "" : detail.substring(start);
      int equalities = terms.split("=\\?", -1).length - 1;
      most = Math.max(most, equalities + (terms.contains(">?") || terms.contains("<?") ? 1 : 0));
    }
    return most;
  }

  private List<String> searchesOf(String indexPrefix) {
    return rows.stream()
        .map(PlanRow::detail)
        .filter(detail -> detail.startsWith("SEARCH ") && detail.contains("INDEX " + indexPrefix))
        .toList();
  }
}
