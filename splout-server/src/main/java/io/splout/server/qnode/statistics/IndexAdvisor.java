package io.splout.server.qnode.statistics;

import io.splout.schema.SqlNames;
import io.splout.server.sql.syntax.QueryText;
import io.splout.server.sql.syntax.Token;
import io.splout.server.sqlite.BoundStatement;
import io.splout.server.sqlite.PlanningDatabase;
import io.splout.wire.QueryStatistics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the tables that one query scans, and the indexes that would stop it. SQLite's planner makes
 * every choice. It is offered an index on each column that the query names. Those without which it
 * scans more are kept, and each of them grows by any column that it then also searches by.
 */
final class IndexAdvisor {
  private static final int MAX_CANDIDATES = 64;
  private static final int MAX_INDEX_COLUMNS = 4;
  private static final Set<String> QUERY_STARTS = Set.of("select", "with", "values");

  private record Candidate(String name, String table, List<String> columns) {}

  private final PlanningDatabase database;
  private final BoundStatement query;
  private final List<Token> tokens;
  private final Set<String> words = new HashSet<>();

  /** The table that each of the query's names and aliases stands for. */
  private final Map<String, String> tables = new HashMap<>();

  private int made;

  private IndexAdvisor(PlanningDatabase database, BoundStatement query) {
    this.database = database;
    this.query = query;
    tokens = QueryText.of(query.sql().text()).tokens();
    tokens.forEach(token -> words.add(folded(token)));
    for (String table : database.columns().keySet()) {
      String name = SqlNames.fold(table);
      if (words.contains(name)) {
        tables.put(name, table);
      }
    }
    Map<String, String> named = Map.copyOf(tables);
    for (int i = 0; i + 2 < tokens.size(); i++) {
      String table = named.get(folded(tokens.get(i)));
      if (table != null && tokens.get(i + 1).text().equalsIgnoreCase("as")) {
        tables.put(folded(tokens.get(i + 2)), table);
      }
    }
  }

  /** Leaves the database's schema as it was. */
  static Advice advise(PlanningDatabase database, BoundStatement query) {
    IndexAdvisor advisor = new IndexAdvisor(database, query);
    if (!QUERY_STARTS.contains(folded(advisor.tokens.get(0))) || database.explain(query) == null) {
      return Advice.UNKNOWN;
    }
    List<String> scans = advisor.plan().scans();
    if (scans.isEmpty()) {
      return new Advice(scans, List.of());
    }
    database.tryExecute("BEGIN");
    try {
      return new Advice(scans.stream().distinct().toList(), advisor.indexes(scans.size()));
    } finally {
      database.tryExecute("ROLLBACK");
    }
  }

  private List<QueryStatistics.Index> indexes(int scansBefore) {
    List<Candidate> offered =
        tables.values().stream()
            .distinct()
            .sorted()
            .flatMap(table -> namedColumns(table).map(column -> candidate(table, List.of(column))))
            .limit(MAX_CANDIDATES)
            .toList();
    offered.forEach(this::create);
    QueryPlan best = plan();
    int scans = best.scans().size();
    if (scans >= scansBefore) {
      return List.of();
    }
    offered.stream().filter(index -> !best.searches(index.name)).forEach(this::drop);
    List<Candidate> needed = new ArrayList<>();
    for (Candidate index : offered.stream().filter(each -> best.searches(each.name)).toList()) {
      drop(index);
      if (plan().scans().size() > scans) {
        create(index);
        needed.add(index);
      }
    }
    needed.replaceAll(index -> widen(index, scans));
    QueryPlan checked = plan();
    return needed.stream()
        .filter(index -> checked.scans().size() < scansBefore && checked.searches(index.name))
        .map(index -> new QueryStatistics.Index(index.table, String.join(", ", index.columns)))
        .toList();
  }

  /** Adds columns to an index for as long as the planner searches by all of them. */
  private Candidate widen(Candidate index, int scans) {
    if (index.columns.size() == MAX_INDEX_COLUMNS) {
      return index;
    }
    drop(index);
    Candidate best = index;
    for (String column : namedColumns(index.table).limit(MAX_CANDIDATES).toList()) {
      // A range can only be an index's last column, so each column is also tried at the front.
      for (int place : List.of(index.columns.size(), 0)) {
        if (best.equals(index) && !index.columns.contains(column)) {
          List<String> columns = new ArrayList<>(index.columns);
          columns.add(place, column);
          Candidate wider = candidate(index.table, columns);
          best = isSearchedInFull(wider, scans) ? wider : best;
        }
      }
    }
    create(best);
    return best.equals(index) ? index : widen(best, scans);
  }

  private boolean isSearchedInFull(Candidate index, int scans) {
    create(index);
    QueryPlan plan = plan();
    drop(index);
    return plan.scans().size() <= scans && plan.columnsSearched(index.name) >= index.columns.size();
  }

  private Stream<String> namedColumns(String table) {
    return database.columns().getOrDefault(table, List.of()).stream()
        .filter(column -> words.contains(SqlNames.fold(column)));
  }

  /** The name ends in an underscore, so that it is not the start of another candidate's name. */
  private Candidate candidate(String table, List<String> columns) {
    return new Candidate("splout_candidate_" + made++ + "_", table, columns);
  }

  private void create(Candidate index) {
    database.tryExecute(
        "CREATE INDEX %s ON %s (%s)"
            .formatted(
                index.name,
                SqlNames.quote(index.table),
                index.columns.stream().map(SqlNames::quote).collect(Collectors.joining(", "))));
  }

  private void drop(Candidate index) {
    database.tryExecute("DROP INDEX " + index.name);
  }

  private QueryPlan plan() {
    List<PlanningDatabase.PlanRow> rows = database.explain(query);
    return new QueryPlan(rows == null ? List.of() : rows, tables);
  }

  private static String folded(Token token) {
    return SqlNames.fold(token.kind() == Token.Kind.QUOTED_NAME ? token.unquoted() : token.text());
  }
}
