package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.function.Signatures;
import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Translates the functions that give rows, such as {@code unnest} and {@code generate_series}. Each
 * becomes an array and a join with SQLite's {@code json_each} over it.
 */
final class SetFunctions {
  /**
   * @param row gives the function's value from the alias of the table of the array's elements
   */
  record Expansion(Expr array, Function<Identifier, Value> row) {}

  private static final Set<String> OVER_ANY_ARRAY =
      Set.of("unnest", "generate_subscripts", "_pg_expandarray");

  private final Translator translator;

  SetFunctions(Translator translator) {
    this.translator = translator;
  }

  /** Returns null if the function gives one value and not rows. */
  @Nullable Expansion expansion(PgExpr.Call call, Scope scope) {
    String name = call.name();
    if (!OVER_ANY_ARRAY.contains(name) && Signatures.named("*" + name).isEmpty()) {
      return null;
    }
    List<Value> arguments = translator.expressions.translateAll(call.arguments(), scope);
    if (!OVER_ANY_ARRAY.contains(name)) {
      return elementsOf(translator.overloads.call("*" + name, arguments));
    }
    boolean subscripts = name.equals("generate_subscripts");
    if (arguments.size() != (subscripts ? 2 : 1)
        || !arguments.get(0).type().isArray()
        || (subscripts && !Objects.equals(arguments.get(1).constant(), 1L))) {
      throw Overloads.missing(name, arguments);
    }
    Value array = arguments.get(0);
    if (subscripts) {
      Expr first = ArrayExpressions.firstPosition(array.type());
      return new Expansion(
          array.sql(),
          each -> Value.of(Sql.of("?1 + ?2", Sql.column(each, "key"), first), PgType.INT4));
    } else if (name.equals("unnest")) {
      return elementsOf(array);
    } else if (!Coercions.isImplicit(array.type().element(), PgType.OID)) {
      throw Overloads.missing(name, arguments);
    }
    return new Expansion(
        array.sql(),
        each ->
            Value.of(
                Sql.of(
                    "json_array(?1, ?2 + 1)", Sql.column(each, "value"), Sql.column(each, "key")),
                PgType.RECORD));
  }

  private static Expansion elementsOf(Value array) {
    return new Expansion(
        array.sql(), each -> Value.opaque(Sql.column(each, "value"), array.type().element()));
  }

  /**
   * Reads the element {@code x} or its position {@code n} from a row of {@code _pg_expandarray}.
   */
  static Value field(Value record, String name) {
    int index = List.of("x", "n").indexOf(name);
    if (record.type() != PgType.RECORD || index < 0) {
      throw PgError.unsupported("a field of a value of the type " + record.type().sqlName(), -1);
    }
    return Value.of(Sql.of("?1 ->> ?2", record.sql(), Sql.integer(index)), PgType.INT4);
  }

  Value inSelectList(Expansion expansion, Scope scope) {
    if (scope.rowClause != null && !scope.rowClause.equals("GROUP BY")) {
      throw new PgError(
          SqlState.FEATURE_NOT_SUPPORTED,
          "set-returning functions are not allowed in " + scope.rowClause);
    }
    Collection<Identifier> earlier = scope.expanded.values();
    if (expansion
        .array()
        .contains(part -> part instanceof Expr.Name name && earlier.contains(name.table()))) {
      throw PgError.unsupported("one set-returning function inside another", -1);
    }
    Identifier alias =
        scope.expanded.computeIfAbsent(expansion.array(), array -> translator.newAlias());
    scope.aliases.add(alias);
    return expansion.row().apply(alias);
  }

  /**
   * Returns the joins for a select list's functions. Several functions give their rows in step with
   * each other.
   */
  List<Join> joinsFor(Scope scope) {
    if (!scope.expanded.isEmpty() && scope.hasWindow) {
      throw PgError.unsupported("a set-returning function beside a window or DISTINCT ON", -1);
    }
    List<Join> joins = new ArrayList<>();
    if (scope.expanded.size() <= 1) {
      scope.expanded.forEach((array, alias) -> joins.add(Join.first(Sql.elementsOf(array, alias))));
      return joins;
    }
    Identifier positions = translator.newAlias();
    Expr longest = Sql.java("positions", List.copyOf(scope.expanded.keySet()));
    joins.add(Join.first(Sql.elementsOf(longest, positions)));
    scope.expanded.forEach(
        (array, alias) -> {
          Expr on = Sql.of("?1 = ?2", Sql.column(alias, "key"), Sql.column(positions, "key"));
          joins.add(new Join(Join.Type.LEFT, false, Sql.elementsOf(array, alias), on, List.of()));
        });
    return joins;
  }
}
