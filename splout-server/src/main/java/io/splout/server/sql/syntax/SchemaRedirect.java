package io.splout.server.sql.syntax;

import static java.util.stream.Collectors.joining;

import io.splout.schema.SqlNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes several SQLite databases pass for one. Callers write their SQL as if every table were in
 * {@code main}. SQLite finds a bare name in any database, so this class rewrites only what is bound
 * to one: the qualifier {@code main.}, and the tables and PRAGMAs that describe a schema.
 */
public final class SchemaRedirect {
  private static final List<String> MAIN = List.of("main");
  private static final List<String> SCHEMA_TABLES = List.of("sqlite_schema", "sqlite_master");
  private static final List<String> ROW_IDS = List.of("rowid", "oid", "_rowid_");
  private static final List<String> END_FROM =
      List.of("select", "values", "where", "group", "having", "order", "limit");
  private static final String TEMP = "temp";
  private static final String TABLE_LIST =
      """
      SELECT iif(schema = 'temp' AND type <> 'view', 'temp', 'main') AS schema, name, type, ncol, wr, strict
      FROM pragma_table_list
      WHERE iif(schema = 'main', type <> 'view', schema = 'temp' OR substr(name, 1, 7) <> 'sqlite_')""";

  /**
   * A statement as SQLite must be given it.
   *
   * @param databases those that it may read, besides {@code main} and {@code temp}
   * @param originals the caller's text for each piece that was put in its place
   */
  public record Redirected(String sql, Set<String> databases, Map<String, String> originals) {
    /** SQLite names a result column after its SQL, which must be the SQL that the caller wrote. */
    public String asWritten(String columnName) {
      String name = columnName;
      for (Map.Entry<String, String> piece : originals.entrySet()) {
        name = name.replace(piece.getKey(), piece.getValue());
      }
      return name;
    }
  }

  private final Set<String> mainTables;
  private final Map<String, String> databaseOfTable;
  private final Map<String, String> views;
  private final Set<String> databases;

  /**
   * All names of tables and views are in lower case.
   *
   * @param databaseOfTable the database of each table that is not in {@code main}
   * @param views the CREATE statement of each view in {@code main}. Such a view cannot read another
   *     database, so a copy in {@code temp} must stand in for it.
   */
  public SchemaRedirect(
      Set<String> mainTables, Map<String, String> databaseOfTable, Map<String, String> views) {
    this.mainTables = mainTables;
    this.databaseOfTable = databaseOfTable;
    this.views = views;
    databases = new LinkedHashSet<>(databaseOfTable.values());
  }

  public Redirected redirect(String sql) {
    Rewrite rewrite = new Rewrite(sql);
    Set<String> read = new HashSet<>();
    addDatabasesRead(rewrite.tokens, read, new HashSet<>());
    return new Redirected(rewrite.run(), read, rewrite.originals);
  }

  /**
   * Takes every word for a possible name of a table. A wrong guess does no harm: it only attaches a
   * database that the statement does not read.
   */
  private void addDatabasesRead(List<Token> tokens, Set<String> read, Set<String> seenViews) {
    if (ReadOnlyCheck.isPragma(tokens)) {
      read.addAll(databases);
    }
    for (Token token : tokens) {
      String name = nameOf(token);
      String database = databaseOfTable.get(name);
      String view = views.get(name);
      if (database != null) {
        read.add(database);
      } else if (view != null && seenViews.add(name)) {
        addDatabasesRead(QueryText.of(view).tokens(), read, seenViews);
      } else if (name.startsWith("pragma_") || SCHEMA_TABLES.contains(name)) {
        read.addAll(databases);
      }
    }
  }

  /** Returns the name that SQLite could take the token for, in lower case, or an empty string. */
  private static String nameOf(@Nullable Token token) {
    if (token == null) {
      return "";
    }
    return switch (token.kind()) {
      case WORD -> SqlNames.fold(token.text());
      case QUOTED_NAME, STRING -> token.isWellFormed() ? SqlNames.fold(token.unquoted()) : "";
      default -> "";
    };
  }

  /** One pass over one statement. */
  private final class Rewrite {
    private final String sql;
    private final List<Token> tokens;
    private final Map<String, String> originals = new LinkedHashMap<>();
    private final StringBuilder text = new StringBuilder();
    private int copied;

    Rewrite(String sql) {
      this.sql = sql;
      tokens = QueryText.of(sql).tokens();
    }

    String run() {
      if (ReadOnlyCheck.isPragma(tokens)) {
        redirectPragma(tokens.size() - ReadOnlyCheck.withoutExplain(tokens).size());
      } else {
        redirectNames();
      }
      return copied == 0 ? sql : text.append(sql, copied, sql.length()).toString();
    }

    private void redirectPragma(int verb) {
      int name = isMainQualifier(verb + 1) ? verb + 3 : verb + 1;
      if (name == tokens.size() - 1 && nameOf(at(name)).equals("table_list")) {
        replace(
            verb, name, TABLE_LIST + (name > verb + 1 ? " AND name <> 'sqlite_temp_schema'" : ""));
      } else if (name > verb + 1) {
        replace(verb + 1, verb + 2, mark());
      }
    }

    /**
     * {@code main.x} is a table only where a table can stand. Elsewhere it is a column of a table
     * that is called {@code main}, unless a third name follows.
     */
    private void redirectNames() {
      Deque<Boolean> outerInFrom = new ArrayDeque<>();
      boolean inFrom = false;
      boolean expectsTable = false;
      for (int i = 0; i < tokens.size(); i++) {
        Token token = tokens.get(i);
        boolean isTablePlace = expectsTable;
        expectsTable = false;
        if (token.is('(')) {
          outerInFrom.push(inFrom);
          inFrom = isTablePlace && !tokens.get(i - 1).isKeyword("IN");
          expectsTable = inFrom;
        } else if (token.is(')')) {
          inFrom = Boolean.TRUE.equals(outerInFrom.poll());
        } else if (token.is(',')) {
          expectsTable = inFrom;
        } else if (token.isKeyword("FROM") && i > 0 && !tokens.get(i - 1).isKeyword("DISTINCT")) {
          inFrom = true;
          expectsTable = true;
        } else if (token.isKeyword("JOIN") || token.isKeyword("IN")) {
          expectsTable = true;
        } else if (token.kind() == Token.Kind.WORD && token.namesAnyOf(END_FROM)) {
          inFrom = false;
        } else if (isTablePlace) {
          i = redirectTable(i);
        } else if (isMainQualifier(i) && isSymbol(i + 3, '.') && !nameOf(at(i + 2)).isEmpty()) {
          redirectColumn(i);
          i += 3;
        }
      }
    }

    /** Returns the index of the last token that it has dealt with. */
    private int redirectTable(int first) {
      int last = isMainQualifier(first) ? first + 2 : first;
      String name = nameOf(at(last));
      String database = databaseOf(name);
      if (database != null) {
        if (last > first) {
          requalify(first, database);
        }
      } else if (tokens.get(first - 1).isKeyword("IN") || (last == first && isCte(name))) {
        return last;
      } else if (SCHEMA_TABLES.contains(name)) {
        replaceBySubquery(first, last, schemaTable());
      } else if (name.equals("pragma_table_list") && !isSymbol(last + 1, '(')) {
        replaceBySubquery(first, last, TABLE_LIST);
      } else if (name.startsWith("pragma_") && isSymbol(last + 1, '(')) {
        return dropMainArgument(last);
      }
      return last;
    }

    private void redirectColumn(int first) {
      String table = nameOf(at(first + 2));
      String database = databaseOf(table);
      if (database != null) {
        requalify(first, database);
      } else if (!mainTables.contains(table)) {
        // It is an alias, for a table of any database, so the qualifier is left out.
        replace(first, first + 3, SqlNames.quote(tokens.get(first + 2).unquoted()) + mark() + ".");
      }
    }

    private void requalify(int qualifier, String database) {
      replace(qualifier, qualifier + 1, SqlNames.quote(database) + mark() + ".");
    }

    /** Turns {@code pragma_x(name, 'main')} into {@code pragma_x(name)}, which looks everywhere. */
    private int dropMainArgument(int function) {
      int comma = isSymbol(function + 3, '.') ? function + 5 : function + 3;
      if (isSymbol(comma, ',')
          && isSymbol(comma + 2, ')')
          && tokens.get(comma + 1).kind() == Token.Kind.STRING
          && nameOf(at(comma + 1)).equals("main")) {
        replace(comma, comma + 1, mark());
        return comma + 2;
      }
      return function;
    }

    private @Nullable String databaseOf(String table) {
      return views.containsKey(table) ? TEMP : databaseOfTable.get(table);
    }

    private boolean isCte(String name) {
      for (int i = 0; i + 2 < tokens.size(); i++) {
        if (tokens.get(i + 1).isKeyword("AS")
            && isSymbol(i + 2, '(')
            && nameOf(at(i)).equals(name)) {
          return true;
        }
      }
      return false;
    }

    /** A subquery has no rowid, so it gets a column of that name if the statement uses one. */
    private String schemaTable() {
      List<String> rowIds =
          ROW_IDS.stream()
              .filter(id -> tokens.stream().anyMatch(token -> token.names(id)))
              .toList();
      List<String> parts = new ArrayList<>();
      for (String database : Stream.concat(MAIN.stream(), databases.stream()).toList()) {
        long firstRowId = (long) parts.size() << 20;
        parts.add(
            "SELECT *%s FROM %s.sqlite_schema%s"
                .formatted(
                    rowIds.stream()
                        .map(id -> ", rowid + " + firstRowId + " AS " + id)
                        .collect(joining()),
                    database,
                    parts.isEmpty() ? "" : " WHERE substr(name, 1, 11) <> 'sqlite_stat'"));
      }
      return String.join(" UNION ALL ", parts);
    }

    private void replaceBySubquery(int first, int last, String query) {
      String alias = startsAlias(at(last + 1)) ? "" : " AS " + tokens.get(last).text();
      replace(first, last, "(" + mark() + query + ")" + alias);
    }

    private boolean startsAlias(@Nullable Token token) {
      String word = nameOf(token);
      return token != null
          && !word.isEmpty()
          && (token.kind() != Token.Kind.WORD
              || word.equals("as")
              || !(Keywords.RESERVED.contains(word)
                  || Keywords.JOIN_TYPES.contains(word)
                  || word.equals("window")));
    }

    private boolean isMainQualifier(int index) {
      return isSymbol(index + 1, '.') && tokens.get(index).namesAnyOf(MAIN);
    }

    private boolean isSymbol(int index, char symbol) {
      return index < tokens.size() && tokens.get(index).is(symbol);
    }

    private @Nullable Token at(int index) {
      return index < tokens.size() ? tokens.get(index) : null;
    }

    /** Returns a comment that makes the next replacement unique, so that it can be found again. */
    private String mark() {
      return "/*splout " + originals.size() + "*/";
    }

    private void replace(int first, int last, String replacement) {
      int start = tokens.get(first).start();
      int end = tokens.get(last).end();

      text.append(sql, copied, start).append(replacement);
      originals.put(replacement, sql.substring(start, end));
      copied = end;
    }
  }
}
