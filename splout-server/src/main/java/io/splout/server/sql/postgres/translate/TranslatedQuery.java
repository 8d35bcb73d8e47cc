package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import java.util.ArrayList;
import java.util.List;

/**
 * A translated query or subquery.
 *
 * @param columns their values are those inside the query, whose result calls them c1, c2 and so on
 */
record TranslatedQuery(Select select, List<NamedValue> columns) {
  static String columnName(int index) {
    return "c" + (index + 1);
  }

  /** Makes the select list for some values. SQLite needs at least one column. */
  static List<ResultColumn> selectList(List<Expr> values) {
    List<ResultColumn> list = new ArrayList<>();
    for (Expr value : values.isEmpty() ? List.<Expr>of(Expr.Literal.NULL) : values) {
      list.add(ResultColumn.of(value, columnName(list.size())));
    }
    return list;
  }

  /** Makes a query of some columns from all the rows of one table. */
  static TranslatedQuery of(List<NamedValue> columns, Join.Table table) {
    List<Expr> values = columns.stream().map(column -> column.value().sql()).toList();
    return new TranslatedQuery(
        Select.of(Select.Query.of(false, selectList(values), table)), columns);
  }

  /** Returns its columns as a query around it reads them. */
  List<NamedValue> seenAs(Identifier alias) {
    List<NamedValue> seen = new ArrayList<>();
    for (NamedValue column : columns) {
      Value value = column.value().with(Sql.column(alias, columnName(seen.size())));
      seen.add(
          new NamedValue(
              column.name(), value.type() == PgType.UNKNOWN ? value.as(PgType.TEXT) : value));
    }
    return seen;
  }

  Value onlyValue(int position) {
    if (columns.size() != 1) {
      throw new PgError(SqlState.SYNTAX_ERROR, "subquery must return only one column", position);
    }
    return columns.get(0).value();
  }
}
