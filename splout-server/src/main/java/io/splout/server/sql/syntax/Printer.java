package io.splout.server.sql.syntax;

import io.splout.schema.SqlNames;
import io.splout.server.sql.syntax.Operator.Precedence;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a syntax tree as SQLite's SQL. A name that needs quotes gets back quotes, because SQLite
 * would take a double-quoted name that it cannot find for a string.
 */
public final class Printer {
  /** A rewrite may repeat a long expression many times, so the text's length is limited. */
  private static final int MAX_LENGTH = 16 << 20;

  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final Set<Operator> WITHOUT_LEFT_OPERAND =
      EnumSet.of(
          Operator.ROW,
          Operator.CASE,
          Operator.CASE_OF,
          Operator.NOT,
          Operator.EXISTS,
          Operator.NEGATE,
          Operator.PLUS,
          Operator.BIT_NOT);

  /**
   * @param parameters for each of the text's placeholders in order, its number in the tree. The
   *     text numbers them from 1 without gaps, so that it takes only the values that it uses.
   */
  public record Printed(String sql, List<Integer> parameters) {}

  private final StringBuilder out = new StringBuilder();
  private final Map<Integer, Integer> printedNumbers = new LinkedHashMap<>();

  private final List<Join.Named> tables = new ArrayList<>();
  private boolean namesIndexes = true;

  private Printer() {}

  public static Printed print(Select select) {
    Printer printer = new Printer();
    printer.select(select);
    return printer.finish();
  }

  /** Leaves out each INDEXED BY, for a database that has the tables but not their indexes. */
  public static Printed printWithoutIndexNames(Select select) {
    Printer printer = new Printer();
    printer.namesIndexes = false;
    printer.select(select);
    return printer.finish();
  }

  public static Printed print(Expr expression) {
    Printer printer = new Printer();
    printer.expression(expression);
    return printer.finish();
  }

  /** Returns every table that the query's text would name, at any depth. */
  public static List<Join.Named> tablesOf(Select select) {
    Printer printer = new Printer();
    printer.select(select);
    return printer.tables;
  }

  private Printed finish() {
    return new Printed(out.toString(), List.copyOf(printedNumbers.keySet()));
  }

  private void select(Select select) {
    list("WITH ", select.with(), this::cte);
    out.append(select.with().isEmpty() ? "" : " ");
    for (int i = 0; i < select.cores().size(); i++) {
      if (i > 0) {
        out.append(' ').append(select.operators().get(i - 1).name().replace('_', ' ')).append(' ');
      }
      core(select.cores().get(i));
    }
    list(" ORDER BY ", select.orderBy(), this::sortTerm);
    clause(" LIMIT ", select.limit());
    // SQLite takes an OFFSET only after a LIMIT, and a negative LIMIT means none.
    out.append(select.limit() == null && select.offset() != null ? " LIMIT -1" : "");
    clause(" OFFSET ", select.offset());
  }

  private void cte(Select.Cte cte) {
    name(cte.name());
    if (!cte.columns().isEmpty()) {
      bracketed(cte.columns(), this::name);
    }
    out.append(" AS ");
    if (cte.materialized() != null) {
      out.append(cte.materialized() ? "MATERIALIZED " : "NOT MATERIALIZED ");
    }
    subquery(cte.body());
  }

  private void subquery(Select select) {
    out.append('(');
    select(select);
    out.append(')');
  }

  private void core(Select.Core core) {
    if (core instanceof Select.Values values) {
      list("VALUES ", values.rows(), row -> bracketed(row, this::expression));
      return;
    }
    Select.Query query = (Select.Query) core;
    list(query.distinct() ? "SELECT DISTINCT " : "SELECT ", query.columns(), this::resultColumn);
    if (!query.from().isEmpty()) {
      out.append(" FROM ");
      joins(query.from());
    }
    clause(" WHERE ", query.where());
    list(" GROUP BY ", query.groupBy(), this::expression);
    clause(" HAVING ", query.having());
    list(
        " WINDOW ",
        query.windows(),
        window -> {
          name(window.name());
          out.append(" AS ");
          window(window.definition());
        });
  }

  private void resultColumn(ResultColumn column) {
    if (column instanceof ResultColumn.Single single) {
      expression(single.expression());
      alias(single.alias());
    } else {
      qualifier(((ResultColumn.Star) column).table());
      out.append('*');
    }
  }

  private void joins(List<Join> joins) {
    table(joins.get(0).table());
    for (Join join : joins.subList(1, joins.size())) {
      out.append(join.natural() ? " NATURAL" : "");
      out.append(
          switch (join.type()) {
            case COMMA -> ", ";
            case INNER -> " JOIN ";
            default -> " " + join.type() + " JOIN ";
          });
      table(join.table());
      clause(" ON ", join.on());
      if (!join.using().isEmpty()) {
        out.append(" USING ");
        bracketed(join.using(), this::name);
      }
    }
  }

  private void table(Join.Table table) {
    if (table instanceof Join.Named named) {
      tables.add(named);
      qualifier(named.schema());
      name(named.name());
      if (named.arguments() != null) {
        bracketed(named.arguments(), this::expression);
      }
      alias(named.alias());
      out.append(named.notIndexed() ? " NOT INDEXED" : "");
      if (named.index() != null && namesIndexes) {
        out.append(" INDEXED BY ");
        name(named.index());
      }
      return;
    }
    if (table instanceof Join.Derived derived) {
      subquery(derived.select());
    } else {
      out.append('(');
      joins(((Join.Nested) table).joins());
      out.append(')');
    }
    alias(table.alias());
  }

  private void sortTerm(SortTerm term) {
    expression(term.expression());
    out.append(term.descending() ? " DESC" : "");
    out.append(term.nulls() == SortTerm.Nulls.DEFAULT ? "" : " NULLS " + term.nulls());
  }

  private void window(Window window) {
    if (window instanceof Window.Reference reference) {
      name(reference.name());
      return;
    }
    Window.Definition definition = (Window.Definition) window;
    out.append('(');
    if (definition.base() != null) {
      name(definition.base());
    }
    list(" PARTITION BY ", definition.partitionBy(), this::expression);
    list(" ORDER BY ", definition.orderBy(), this::sortTerm);
    Window.Frame frame = definition.frame();
    if (frame != null) {
      out.append(' ').append(frame.unit()).append(" BETWEEN");
      clause(" ", frame.start().distance());
      out.append(' ').append(frame.start().keywords()).append(" AND");
      clause(" ", frame.end().distance());
      out.append(' ').append(frame.end().keywords());
      out.append(frame.exclude() == null ? "" : " EXCLUDE " + frame.exclude());
    }
    out.append(')');
  }

  private void expression(Expr expression) {
    expression(expression, Precedence.OR);
  }

  /** Writes the expression in brackets if it binds less tightly than {@code lowest}. */
  private void expression(Expr node, int lowest) {
    if (out.length() > MAX_LENGTH) {
      throw new SqlError(-1, "The SQL is too long once its aliases are written out", "Shorten it.");
    }
    if (node instanceof Expr.Operation operation) {
      boolean brackets = operation.operator().precedence < lowest;
      out.append(brackets ? "(" : "");
      operation(operation);
      out.append(brackets ? ")" : "");
    } else if (node instanceof Expr.Collate collate) {
      out.append(Precedence.COLLATE < lowest ? "(" : "");
      expression(collate.operand(), Precedence.COLLATE);
      out.append(" COLLATE ");
      name(collate.collation());
      out.append(Precedence.COLLATE < lowest ? ")" : "");
    } else if (node instanceof Expr.Resolved resolved) {
      expression(resolved.written(), lowest);
    } else if (node instanceof Expr.Literal literal) {
      out.append(literal.text());
    } else if (node instanceof Expr.Parameter parameter) {
      int next = printedNumbers.size() + 1;
      out.append('?').append(printedNumbers.computeIfAbsent(parameter.number(), unseen -> next));
    } else if (node instanceof Expr.Name name) {
      qualifier(name.schema());
      qualifier(name.table());
      name(name.column());
    } else if (node instanceof Expr.NameOrString word) {
      out.append(SqlNames.quote(word.text()));
    } else if (node instanceof Expr.Cast cast) {
      clause("CAST(", cast.operand());
      out.append(" AS ").append(cast.type()).append(')');
    } else if (node instanceof Expr.Call call) {
      call(call);
    } else {
      subquery(((Expr.Subquery) node).select());
    }
  }

  private void operation(Expr.Operation operation) {
    Operator operator = operation.operator();
    List<Expr> operands = operation.operands();
    switch (operator) {
      case ROW -> bracketed(operands, this::expression);
      case CASE, CASE_OF -> caseExpression(operands, operator == Operator.CASE_OF);
      case NOT, EXISTS, NEGATE, PLUS, BIT_NOT -> {
        // Two minus signs with no space between them would start a comment.
        out.append(operator.sql).append(' ');
        expression(operands.get(0), operator.precedence);
      }
      default -> chain(operation);
    }
  }

  /** Writes {@code a + b + c} in a loop, because such a chain may be a thousand operators long. */
  private void chain(Expr.Operation last) {
    Deque<Expr.Operation> links = new ArrayDeque<>(List.of(last));
    while (links.getFirst().operands().get(0) instanceof Expr.Operation left
        && left.operator().precedence == last.operator().precedence
        && !WITHOUT_LEFT_OPERAND.contains(left.operator())) {
      links.addFirst(left);
    }
    expression(links.getFirst().operands().get(0), last.operator().precedence);
    for (Expr.Operation link : links) {
      operatorAndRight(link.operator(), link.operands());
    }
  }

  private void operatorAndRight(Operator operator, List<Expr> operands) {
    out.append(' ').append(operator.sql);
    if (operator == Operator.IN_LIST || operator == Operator.NOT_IN_LIST) {
      out.append(' ');
      bracketed(operands.subList(1, operands.size()), this::expression);
      return;
    }
    String beforeThird = operator.matchesPattern() ? " ESCAPE " : " AND ";
    for (int i = 1; i < operands.size(); i++) {
      out.append(i == 1 ? " " : beforeThird);
      expression(operands.get(i), operator.precedence + 1);
    }
  }

  private void caseExpression(List<Expr> operands, boolean hasSubject) {
    out.append("CASE");
    clause(" ", hasSubject ? operands.get(0) : null);
    for (int i = hasSubject ? 1 : 0; i < operands.size() - 1; i += 2) {
      clause(" WHEN ", operands.get(i));
      clause(" THEN ", operands.get(i + 1));
    }
    clause(" ELSE ", operands.get(operands.size() - 1));
    out.append(" END");
  }

  private void call(Expr.Call call) {
    name(call.function());
    out.append(call.distinct() ? "(DISTINCT " : "(");
    boolean countsRows = call.name().equals("count") && call.parts().isEmpty() && !call.distinct();
    list("", call.arguments(), this::expression);
    list(" ORDER BY ", call.orderBy(), this::sortTerm);
    out.append(countsRows ? "*)" : ")");
    if (call.filter() != null) {
      clause(" FILTER (WHERE ", call.filter());
      out.append(')');
    }
    if (call.window() != null) {
      out.append(" OVER ");
      window(call.window());
    }
  }

  private void clause(String keywords, @Nullable Expr expression) {
    if (expression != null) {
      out.append(keywords);
      expression(expression);
    }
  }

  /** Writes nothing at all for an empty list. */
  private <T> void list(String keywords, List<T> items, Consumer<T> writer) {
    for (int i = 0; i < items.size(); i++) {
      out.append(i == 0 ? keywords : ", ");
      writer.accept(items.get(i));
    }
  }

  private <T> void bracketed(List<T> items, Consumer<T> writer) {
    out.append('(');
    list("", items, writer);
    out.append(')');
  }

  private void alias(@Nullable Identifier alias) {
    if (alias != null) {
      out.append(" AS ");
      name(alias);
    }
  }

  private void qualifier(@Nullable Identifier name) {
    if (name != null) {
      name(name);
      out.append('.');
    }
  }

  private void name(Identifier name) {
    if (name.quoting() == Identifier.Quoting.NONE
        && PLAIN_NAME.matcher(name.text()).matches()
        && !Keywords.contains(name.folded())) {
      out.append(name.text());
    } else {
      out.append('`').append(name.text().replace("`", "``")).append('`');
    }
  }
}
