package io.splout.server.sql.postgres.translate;

import io.splout.schema.TimestampText;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Translates the functions that no fixed signature describes, because they take any number or type
 * of arguments, or because they read the session.
 */
final class SpecialFunctions {
  private final Translator translator;

  SpecialFunctions(Translator translator) {
    this.translator = translator;
  }

  /** Returns null if the function is not one of them. */
  @Nullable Value call(String name, List<Value> arguments) {
    if (arguments.isEmpty()) {
      return withoutArguments(name);
    }
    Coercions coercions = translator.coercions;
    JsonTexts json = new JsonTexts(translator);
    Value first = arguments.get(0);
    boolean single = arguments.size() == 1;
    return switch (name) {
      case "coalesce" -> {
        List<Value> choices = coercions.choices(arguments, "COALESCE");
        yield choices.get(0).with(coalesce(Value.sqlOf(choices)));
      }
      case "greatest", "least" -> extreme(name, coercions.unify(arguments, name));
      case "nullif" -> arguments.size() == 2 ? nullIf(arguments) : null;
      case "concat" -> Value.of(Sql.call(name, texts(arguments)), PgType.TEXT);
      case "concat_ws" -> single ? null : joined(first, arguments.subList(1, arguments.size()));
      case "position" -> translator.overloads.call("strpos", arguments);
      case "current_setting" -> setting(arguments);
      case "pg_typeof" -> translator.inputs.constant(first.type().sqlName(), PgType.TEXT);
      case "to_json", "to_jsonb" -> single ? json.result(name, json.of(first)) : null;
      case "json_build_array", "jsonb_build_array" -> json.result(name, json.array(arguments));
      case "json_build_object", "jsonb_build_object" -> json.result(name, json.object(arguments));
      case "json_extract_path", "jsonb_extract_path" -> json.atPath(name, "#>", arguments);
      case "json_extract_path_text", "jsonb_extract_path_text" ->
          json.atPath(name, "#>>", arguments);
      case "current_timestamp", "localtimestamp" ->
          first.constant() instanceof Long digits && single
              ? coercions.cast(
                  translator.inputs.now(),
                  name.equals("localtimestamp") ? PgType.TIMESTAMP : PgType.TIMESTAMPTZ,
                  List.of(digits.intValue()))
              : null;
      default -> null;
    };
  }

  private @Nullable Value withoutArguments(String name) {
    Inputs inputs = translator.inputs;
    return switch (name) {
      case "now", "current_timestamp", "transaction_timestamp" -> inputs.now();
      case "statement_timestamp" ->
          Value.opaque(
              inputs.add(
                  List.of(name),
                  (given, session) ->
                      TimestampText.of(Instant.now().truncatedTo(ChronoUnit.MICROS))),
              PgType.TIMESTAMPTZ);
      case "localtimestamp" -> translator.coercions.cast(inputs.now(), PgType.TIMESTAMP);
      case "current_date" -> translator.coercions.cast(inputs.now(), PgType.DATE);
      case "current_user", "current_role", "session_user", "user" -> inputs.user();
      case "current_database", "current_catalog" ->
          inputs.constant(translator.database, PgType.NAME);
      case "pg_backend_pid" ->
          Value.of(
              inputs.add(List.of(name), (given, session) -> (long) session.processId()),
              PgType.INT4);
      default -> null;
    };
  }

  private static Expr coalesce(List<Expr> choices) {
    return choices.size() == 1 ? choices.get(0) : Sql.call("coalesce", choices);
  }

  /** SQLite's max gives NULL if any argument is NULL, so each NULL is replaced by another one. */
  private static Value extreme(String name, List<Value> values) {
    Value first = values.get(0);
    Predicates.sortKey(first);
    if (values.size() == 1) {
      return first;
    }
    Expr anyValue =
        values.stream()
            .filter(value -> value.constant() != null)
            .findFirst()
            .map(Value::sql)
            .orElseGet(() -> coalesce(Value.sqlOf(values)));
    List<Expr> choices = new ArrayList<>();
    for (Value value : values) {
      choices.add(
          value.constant() != null ? value.sql() : Expr.call("coalesce", value.sql(), anyValue));
    }
    return first.with(Sql.repeated(Sql.call(name.equals("least") ? "min" : "max", choices)));
  }

  private Value nullIf(List<Value> arguments) {
    Value first = arguments.get(0);
    PgType common = Predicates.comparedAs(arguments, Operator.EQUAL);
    boolean comparesAsItIs =
        (first.type().isInteger() && common.isInteger())
            || first.type().category() == PgType.Category.TIME;
    Value result = comparesAsItIs ? first : translator.coercions.cast(first, common);
    List<Expr> keys = translator.expressions.predicates.keys(arguments, Operator.EQUAL);
    return result.with(
        keys.get(0).equals(result.sql())
            ? Sql.call("nullif", keys)
            : Sql.of(
                "CASE WHEN ?1 = ?2 THEN NULL ELSE ?3 END",
                keys.get(0),
                keys.get(1),
                Sql.repeated(result.sql())));
  }

  /** Gives each value as a client is shown it, which for a boolean differs from its cast. */
  private List<Expr> texts(List<Value> values) {
    List<Expr> texts = new ArrayList<>();
    for (Value value : values) {
      texts.add(
          value.type() == PgType.BOOL
              ? Sql.of("CASE ?1 WHEN 1 THEN 't' WHEN 0 THEN 'f' END", value.sql())
              : translator.coercions.cast(value, PgType.TEXT).sql());
    }
    return texts;
  }

  private Value joined(Value separator, List<Value> values) {
    List<Expr> arguments = texts(values);
    arguments.add(0, translator.coercions.require(separator, PgType.TEXT, "a separator").sql());
    return Value.of(Sql.call("concat_ws", arguments), PgType.TEXT);
  }

  private Value setting(List<Value> arguments) {
    Value name = translator.coercions.require(arguments.get(0), PgType.TEXT, "a setting's name");
    Object constant = name.constant();
    int index = name.parameter() - 1;
    Object missingOk = arguments.size() == 1 ? Long.valueOf(0) : arguments.get(1).constant();
    if ((constant == null && index < 0) || !(missingOk instanceof Long lenient)) {
      throw PgError.unsupported("current_setting with a computed argument", -1);
    }
    Translation.Input input =
        (given, session) -> {
          Object asked = constant != null ? constant : given.get(index);
          String value =
              asked == null ? null : session.setting(asked.toString().toLowerCase(Locale.ROOT));
          if (value == null && asked != null && lenient == 0) {
            throw new PgError(
                SqlState.UNDEFINED_OBJECT,
                "unrecognized configuration parameter \"%.100s\"".formatted(asked));
          }
          return value;
        };
    return Value.of(
        translator.inputs.add(List.of("setting", name.sql(), lenient), input), PgType.TEXT);
  }
}
