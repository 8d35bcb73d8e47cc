package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.syntax.PgSelect;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names the columns of a result as PostgreSQL does. */
final class ColumnNames {
  private ColumnNames() {}

  static String of(PgSelect.Item item) {
    if (item.alias() != null) {
      return item.alias();
    }
    return Objects.requireNonNullElseGet(
        ownName(item.expression()), () -> nameOfKind(item.expression()));
  }

  private static String nameOfKind(PgExpr expression) {
    if (expression instanceof PgExpr.Cast cast) {
      return (cast.type().isArray() ? cast.type().element() : cast.type()).typeName();
    } else if (expression instanceof PgExpr.Subscript subscript) {
      return nameOfKind(subscript.array());
    }
    return expression instanceof PgExpr.Case ? "case" : "?column?";
  }

  /** Returns the name that an expression keeps inside a cast or a CASE, if it has one. */
  private static @Nullable String ownName(PgExpr expression) {
    if (expression instanceof PgExpr.Name name) {
      return name.column();
    } else if (expression instanceof PgExpr.Call call) {
      return call.name();
    } else if (expression instanceof PgExpr.FieldOf field) {
      return field.field();
    } else if (expression instanceof PgExpr.Cast cast) {
      return ownName(cast.operand());
    } else if (expression instanceof PgExpr.Subscript subscript) {
      return ownName(subscript.array());
    } else if (expression instanceof PgExpr.Case choice) {
      return ownName(choice.results().get(choice.results().size() - 1));
    } else if (expression instanceof PgExpr.Subquery subquery) {
      return firstColumnOf(subquery.select());
    } else if (expression instanceof PgExpr.ArrayOf || expression instanceof PgExpr.ArrayQuery) {
      return "array";
    }
    return expression instanceof PgExpr.Exists ? "exists" : null;
  }

  private static String firstColumnOf(PgSelect select) {
    if (select.body() instanceof PgSelect.Compound compound) {
      return firstColumnOf(compound.left());
    }
    return select.body() instanceof PgSelect.Simple simple ? of(simple.items().get(0)) : "column1";
  }
}
