package io.splout.server.sql.postgres.translate;

import io.splout.error.Spelling;
import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.syntax.PgSelect;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What names mean within one SELECT or one WITH, and what has been found there so far. */
final class Scope {
  /**
   * The columns that one table of a FROM clause gives.
   *
   * @param schema null unless the table is a stored one that goes by its own name
   */
  record Range(@Nullable String schema, String name, List<NamedValue> columns) {}

  /** A common table expression, under the name that it has in SQLite. */
  record Cte(Identifier sqliteName, TranslatedQuery rows) {}

  final List<Range> ranges = new ArrayList<>();

  /** The columns that need no qualifier, in the order in which {@code *} gives them. */
  final List<NamedValue> columns = new ArrayList<>();

  /** The names of tables that also stand for their one column, where no column has that name. */
  final List<NamedValue> shorthands = new ArrayList<>();

  /** The names of this SELECT's own tables in SQLite. */
  final Set<Identifier> aliases = new HashSet<>();

  final Map<String, Cte> ctes = new HashMap<>();
  final Map<String, PgSelect.Window> windows = new HashMap<>();

  /** The arrays whose elements a set-returning function makes rows of, each with its alias. */
  final Map<Expr, Identifier> expanded = new LinkedHashMap<>();

  /** The clause that is being translated, if it is one that works on single rows. */
  @Nullable String rowClause;

  boolean hasAggregate;
  boolean hasWindow;

  private final @Nullable Scope outer;

  Scope(@Nullable Scope outer) {
    this.outer = outer;
  }

  @Nullable Cte cte(String name) {
    Cte own = ctes.get(name);
    return own != null || outer == null ? own : outer.cte(name);
  }

  /**
   * Finds a column. Where PostgreSQL would find none, a name in other letter case is taken, so that
   * a column called {@code Population} needs no quotes.
   */
  Value resolve(PgExpr.Name name) {
    Value found = find(name, String::equals);
    found = found != null ? found : find(name, String::equalsIgnoreCase);
    if (found != null) {
      return found;
    }
    boolean bare = name.qualifiers().isEmpty();
    if (bare && findRange(List.of(name.column()), String::equals) != null) {
      throw PgError.unsupported("a whole row as a value", name.position());
    }
    List<NamedValue> known = bare ? columns : range(name.qualifiers(), name.position()).columns();
    String advice =
        Spelling.didYouMean(name.column(), known.stream().map(NamedValue::name).toList());
    throw new PgError(
        SqlState.UNDEFINED_COLUMN,
        "column \"%.100s\" does not exist%s"
            .formatted(name.column(), advice.isEmpty() ? "" : "." + advice),
        name.position());
  }

  private @Nullable Value find(PgExpr.Name name, BiPredicate<String, String> same) {
    if (!name.qualifiers().isEmpty()) {
      Range range = findRange(name.qualifiers(), same);
      return range == null ? null : only(range.columns(), name, same);
    }
    Value own = only(columns, name, same);
    own = own != null ? own : only(shorthands, name, same);
    return own != null || outer == null ? own : outer.find(name, same);
  }

  private static @Nullable Value only(
      List<NamedValue> among, PgExpr.Name name, BiPredicate<String, String> same) {
    Value found = null;
    for (NamedValue column : among) {
      if (same.test(column.name(), name.column())) {
        if (found != null) {
          throw new PgError(
              SqlState.AMBIGUOUS_COLUMN,
              "column reference \"%.100s\" is ambiguous".formatted(name.column()),
              name.position());
        }
        found = column.value();
      }
    }
    return found;
  }

  Range range(List<String> qualifiers, int position) {
    Range found = findRange(qualifiers, String::equals);
    found = found != null ? found : findRange(qualifiers, String::equalsIgnoreCase);
    if (found == null) {
      throw new PgError(
          SqlState.UNDEFINED_TABLE,
          "missing FROM-clause entry for table \"%.100s\"".formatted(String.join(".", qualifiers)),
          position);
    }
    return found;
  }

  private @Nullable Range findRange(List<String> qualifiers, BiPredicate<String, String> same) {
    int last = qualifiers.size() - 1;
    for (Range range : ranges) {
      if (same.test(range.name(), qualifiers.get(last))
          && (last == 0 || qualifiers.get(last - 1).equals(range.schema()))) {
        return range;
      }
    }
    return outer == null ? null : outer.findRange(qualifiers, same);
  }
}
