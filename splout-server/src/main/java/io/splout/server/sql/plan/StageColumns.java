package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Block;
import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Field;
import io.splout.server.sql.bind.Relation;
import io.splout.server.sql.bind.ResultType;
import io.splout.server.sql.bind.Types;
import io.splout.server.sql.bind.ValueType;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.value.Conversion;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Keeps a value's meaning when it travels between a shard and the QNode as a column of a table. */
final class StageColumns {
  /** BLOB is left out, since it is also the affinity of json_each's columns. */
  private static final List<String> STORED_AFFINITIES = List.of("INTEGER", "REAL", "TEXT");

  /** These embed a text that another JSON function made as JSON, and any other text as a string. */
  private static final Pattern EMBEDS_JSON =
      Pattern.compile("jsonb?_(array|object|quote|set|insert|replace|array_insert|group_.*)");

  /** The functions with which the binder puts times in order. They give plain text. */
  private static final Set<String> MAKE_TIME_KEYS =
      Set.of("rtrim", "replace", Conversion.SQL_FUNCTION);

  private StageColumns() {}

  /**
   * Gives a column the affinity of the expression that filled it, so that comparisons convert what
   * they would have. A value always has the type of its affinity already, so the cast changes none.
   */
  static Expr withAffinityOf(Expr original, Expr column) {
    if (original instanceof Expr.Cast cast) {
      return new Expr.Cast(column, cast.type());
    }
    if (original instanceof Bound.ColumnRef ref) {
      String affinity = ref.field().affinity();
      if (affinity != null && (isStored(ref.field()) || ref.field().type() == ValueType.BLOB)) {
        return affinity.isEmpty()
            ? Expr.of(Operator.PLUS, column)
            : new Expr.Cast(column, affinity);
      }
      Unprovable.unless(Field.NO_AFFINITY.equals(affinity));
    } else {
      Unprovable.unless(!(original instanceof Expr.Resolved) || original instanceof Bound.Typed);
    }
    return Expr.of(Operator.PLUS, column);
  }

  /** Tells whether all the parts of a compound are known to give each column the same affinity. */
  static boolean haveOneAffinity(Relation compound) {
    try {
      return compound.blocks().stream().map(StageColumns::affinities).distinct().count() == 1;
    } catch (Unprovable e) {
      return false;
    }
  }

  private static List<Expr> affinities(Block block) {
    return block.outputs().stream()
        .map(output -> withAffinityOf(output.expression(), Expr.Literal.NULL))
        .toList();
  }

  private static boolean isStored(Field field) {
    return field.affinity() != null && STORED_AFFINITIES.contains(field.affinity());
  }

  static boolean embedsJson(Expr.Call call) {
    return EMBEDS_JSON.matcher(call.name()).matches();
  }

  /**
   * Tells whether the value may carry SQLite's JSON subtype. That is a mark on text which a JSON
   * function made, and it is lost when the value is sent to another node.
   */
  static boolean mayHaveJsonMark(Expr value) {
    Field field = Bound.fieldOf(value.withoutCollate());
    if (field != null) {
      return !isStored(field);
    }
    ResultType type = Types.of(value).resultType();
    boolean mayBeText =
        type == ResultType.TEXT || type == ResultType.JSON || type == ResultType.ANY;
    return mayBeText && !(value instanceof Expr.Call call && MAKE_TIME_KEYS.contains(call.name()));
  }
}
