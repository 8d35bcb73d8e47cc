package io.splout.server.sql.postgres.translate;

import io.splout.schema.TimestampText;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.syntax.Expr;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The values that are not written into the translated SQL, but bound each time that it runs. */
final class Inputs {
  private final List<PgType> parameterTypes;
  private final List<Translation.Input> inputs = new ArrayList<>();
  private final Map<List<Object>, Integer> numbers = new HashMap<>();

  Inputs(List<PgType> declared) {
    parameterTypes = new ArrayList<>(declared);
  }

  /** Inputs with equal keys share a number, so that equal expressions stay equal as trees. */
  Expr add(List<Object> key, Translation.Input input) {
    if (numbers.putIfAbsent(key, inputs.size() + 1) == null) {
      inputs.add(input);
    }
    return new Expr.Parameter(Objects.requireNonNull(numbers.get(key)));
  }

  Translation.Input get(int number) {
    return inputs.get(number - 1);
  }

  /** Returns a client's parameter. If its type is still unknown, it takes the one that is given. */
  Value parameter(int number, PgType wanted) {
    while (parameterTypes.size() < number) {
      parameterTypes.add(PgType.UNKNOWN);
    }
    if (parameterTypes.get(number - 1) == PgType.UNKNOWN) {
      parameterTypes.set(number - 1, wanted);
    }
    Expr sql = add(List.of("parameter", number), (given, session) -> given.get(number - 1));
    Value value = Value.opaque(sql, parameterTypes.get(number - 1));
    return new Value(value.sql(), value.type(), value.scale(), null, number);
  }

  List<PgType> parameterTypes() {
    return parameterTypes.stream().map(t -> t == PgType.UNKNOWN ? PgType.TEXT : t).toList();
  }

  /** A real is bound and not written, because SQLite might round its digits differently. */
  Value constant(Object constant, PgType type) {
    Expr sql;
    if (constant instanceof Long integer) {
      sql = Sql.integer(integer);
    } else if (constant instanceof String text) {
      sql = Expr.string(text);
    } else {
      Object key = constant instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : constant;
      sql = add(List.of("constant", key), (given, session) -> constant);
    }
    Value value = Value.opaque(sql, type);
    return new Value(value.sql(), type, value.scale(), constant, 0);
  }

  Expr zone() {
    return add(List.of("zone"), (given, session) -> session.zone().getId());
  }

  Value now() {
    Expr sql =
        add(List.of("now"), (given, session) -> TimestampText.of(session.transactionStart()));
    return Value.opaque(sql, PgType.TIMESTAMPTZ);
  }

  Value user() {
    Expr sql = add(List.of("user"), (given, session) -> session.setting("session_authorization"));
    return Value.of(sql, PgType.NAME);
  }
}
