package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.List;

/** Writes values as JSON, with the very spaces that PostgreSQL's functions put in. */
final class JsonTexts {
  private final Translator translator;

  JsonTexts(Translator translator) {
    this.translator = translator;
  }

  /** Makes the result of a function, whose name says whether that is json or jsonb. */
  Value result(String function, Expr text) {
    return translator.coercions.cast(Value.of(text, PgType.JSON), typeOf(function));
  }

  private static PgType typeOf(String function) {
    return function.contains("jsonb") ? PgType.JSONB : PgType.JSON;
  }

  /** Returns the JSON of a value, or NULL. */
  Expr of(Value written) {
    Value value =
        written.type() == PgType.UNKNOWN
            ? translator.coercions.cast(written, PgType.TEXT)
            : written;
    Coercions.requireKnownDigits(value);
    Expr type = Expr.string(value.type().typeName());
    return Sql.java(
        "to_json",
        List.of(value.sql(), type, Sql.integer(value.scale()), translator.inputs.zone()));
  }

  Expr orNull(Value value) {
    return Sql.of("coalesce(?1, 'null')", of(value));
  }

  Expr member(Value key, Value value) {
    if (key.type().category() == PgType.Category.TIME) {
      throw PgError.unsupported("a time as a key in JSON", -1);
    }
    Expr name =
        Sql.of(
            "coalesce(?1, splout_pg('fail', '22004', 'a key in JSON cannot be NULL'))",
            of(translator.coercions.cast(key, PgType.TEXT)));
    return Sql.of("?1 || ' : ' || ?2", name, orNull(value));
  }

  Expr array(List<Value> values) {
    return enclosed("[", values.stream().map(this::orNull).toList(), "]");
  }

  Expr object(List<Value> keysAndValues) {
    if (keysAndValues.size() % 2 != 0) {
      throw new PgError(
          SqlState.INVALID_PARAMETER_VALUE, "argument list must have even number of elements");
    }
    List<Expr> members = new ArrayList<>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      members.add(member(keysAndValues.get(i), keysAndValues.get(i + 1)));
    }
    return enclosed("{", members, "}");
  }

  private static Expr enclosed(String open, List<Expr> items, String close) {
    List<Expr> arguments = new ArrayList<>(items);
    arguments.add(0, Expr.string(", "));
    return Sql.of(
        "?1 || ?2 || ?3", Expr.string(open), Sql.call("concat_ws", arguments), Expr.string(close));
  }

  Value atPath(String function, String operator, List<Value> arguments) {
    Value json = translator.coercions.require(arguments.get(0), typeOf(function), "the argument");
    Value path =
        new ArrayExpressions(translator).of(arguments.subList(1, arguments.size()), PgType.TEXT);
    return translator.overloads.call(operator, List.of(json, path));
  }
}
