package io.splout.server.sql.postgres.syntax;

import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.syntax.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression as PostgreSQL's grammar reads it. SQL's special spellings, such as {@code extract(a
 * FROM b)}, are plain calls here. Each position is an index in the SQL.
 */
public sealed interface PgExpr {
  int position();

  record Literal(Kind kind, String text, int position) implements PgExpr {
    public enum Kind {
      NULL,
      BOOLEAN,
      NUMBER,
      STRING
    }

    static Literal nullAt(int position) {
      return new Literal(Kind.NULL, "", position);
    }
  }

  record Parameter(int number, int position) implements PgExpr {}

  /**
   * @param qualifiers what stands before the column's name: a table, a schema and a table, or
   *     nothing
   */
  record Name(List<String> qualifiers, String column, int position) implements PgExpr {}

  record Star(List<String> qualifiers, int position) implements PgExpr {}

  /** An operator with one or two operands. LIKE is {@code ~~}, and ILIKE is {@code ~~*}. */
  record Operation(String symbol, List<PgExpr> operands, int position) implements PgExpr {}

  /** A run of AND or of OR, or a NOT. */
  record Logic(Operator operator, List<PgExpr> operands, int position) implements PgExpr {}

  /** A LIKE or an ILIKE with an ESCAPE clause. */
  record EscapedLike(Operation like, PgExpr escape, int position) implements PgExpr {}

  /**
   * @param word {@code null}, {@code true}, {@code false} or {@code unknown}
   */
  record Is(PgExpr operand, String word, boolean negated, int position) implements PgExpr {}

  /**
   * IN with a list, BETWEEN, or IS NOT DISTINCT FROM, which are {@link Operator#IN_LIST}, {@link
   * Operator#BETWEEN} and {@link Operator#IS}.
   */
  record Comparison(Operator operator, List<PgExpr> operands, int position) implements PgExpr {}

  /** A BETWEEN whose bounds may come in either order. */
  record BetweenSymmetric(List<PgExpr> operands, int position) implements PgExpr {}

  /**
   * An operator with ANY or ALL. IN with a subquery is {@code = ANY}.
   *
   * @param right a subquery or an array
   */
  record Quantified(String symbol, boolean all, PgExpr left, PgExpr right, int position)
      implements PgExpr {}

  /**
   * @param results one for each test, and then that of the ELSE
   */
  record Case(@Nullable PgExpr subject, List<PgExpr> tests, List<PgExpr> results, int position)
      implements PgExpr {}

  /**
   * @param modifiers the numbers in brackets after the type's name
   */
  record Cast(PgExpr operand, PgType type, List<Integer> modifiers, int position)
      implements PgExpr {}

  /**
   * A call of a function. {@code count(*)} has no arguments.
   *
   * @param orderBy from inside the brackets, or from WITHIN GROUP
   */
  record Call(
      String name,
      List<PgExpr> arguments,
      boolean distinct,
      List<PgSelect.Sort> orderBy,
      @Nullable PgExpr filter,
      PgSelect.@Nullable Window window,
      int position)
      implements PgExpr {
    public Call(String name, List<PgExpr> arguments, int position) {
      this(name, arguments, false, List.of(), null, null, position);
    }
  }

  record Subquery(PgSelect select, int position) implements PgExpr {}

  record Exists(PgSelect select, int position) implements PgExpr {}

  record ArrayOf(List<PgExpr> elements, int position) implements PgExpr {}

  record ArrayQuery(PgSelect select, int position) implements PgExpr {}

  record Subscript(PgExpr array, PgExpr index, int position) implements PgExpr {}

  /** A field of a record, as in {@code (keys).n}. */
  record FieldOf(PgExpr record, String field, int position) implements PgExpr {}

  record Row(List<PgExpr> items, int position) implements PgExpr {}
}
