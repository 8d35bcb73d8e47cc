package io.splout.server.qnode.postgres.command;

import io.splout.server.qnode.postgres.command.Command.Argument;
import io.splout.server.sql.postgres.syntax.PgText;
import io.splout.server.sql.postgres.syntax.PgToken;
import io.splout.server.sql.postgres.syntax.PgToken.Kind;
import io.splout.server.sql.postgres.syntax.PgTokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a SELECT that only changes settings, and perhaps reads some. Such a query must run in
 * the session, because the shards cannot reach its settings.
 */
final class ConfigureParser {
  private static final int MAX_CALLS = 100;

  private ConfigureParser() {}

  /** Returns null if the statement is any other query. */
  static Command.@Nullable Configure parse(PgText text) {
    PgTokens in = new PgTokens(text);
    if (!in.accept("select")) {
      return null;
    }
    List<Command.Call> calls = new ArrayList<>();
    do {
      Command.Call call = call(in);
      if (call == null || calls.size() == MAX_CALLS) {
        return null;
      }
      calls.add(call);
    } while (in.accept(","));
    boolean sets = calls.stream().anyMatch(call -> call.arguments().size() == 3);
    return sets && in.atEnd() ? new Command.Configure(calls) : null;
  }

  private static Command.@Nullable Call call(PgTokens in) {
    in.accept("pg_catalog", ".");
    String function = in.symbol();
    int count = in.accept("set_config", "(") ? 3 : in.accept("current_setting", "(") ? 1 : 0;
    List<Argument> arguments = new ArrayList<>(count);
    for (int i = 1; i <= count; i++) {
      Argument argument = argument(in, i == 3);
      if (argument == null || !in.accept(i == count ? ")" : ",")) {
        return null;
      }
      arguments.add(argument);
    }
    if (count == 0) {
      return null;
    }
    String label = in.accept("as") || in.atName() ? in.label() : function;
    return new Command.Call(arguments, label);
  }

  private static @Nullable Argument argument(PgTokens in, boolean isBoolean) {
    PgToken token = in.token();
    Argument argument;
    if (token.kind() == Kind.PARAMETER && token.text().matches("[1-9][0-9]{0,2}")) {
      argument = new Argument(Integer.parseInt(token.text()), null);
    } else if (token.kind() == Kind.STRING || (isBoolean && (in.at("true") || in.at("false")))) {
      argument = new Argument(0, token.text());
    } else if (in.at("null")) {
      argument = new Argument(0, null);
    } else {
      return null;
    }
    in.next();
    for (String type : isBoolean ? List.of("bool", "boolean") : List.of("text", "varchar")) {
      in.accept("::", type);
    }
    return argument;
  }
}
