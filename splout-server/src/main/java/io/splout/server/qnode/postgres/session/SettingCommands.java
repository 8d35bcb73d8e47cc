package io.splout.server.qnode.postgres.session;

import io.splout.server.qnode.postgres.command.Command;
import io.splout.server.qnode.postgres.command.Command.Argument;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.postgres.value.TextFormat;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the commands that give settings as rows: SHOW, and a SELECT of {@code set_config}. */
final class SettingCommands {
  private SettingCommands() {}

  /** Returns the columns of such a command, or null for any other. */
  static @Nullable List<PgColumn> columnsOf(Command command) {
    if (command instanceof Command.Show show) {
      return texts(Stream.of(PgSettings.spelling(show.name())));
    } else if (command instanceof Command.ShowAll) {
      return texts(Stream.of("name", "setting", "description"));
    } else if (command instanceof Command.Configure configure) {
      return texts(configure.calls().stream().map(Command.Call::label));
    }
    return null;
  }

  /** Returns the types of the parameters of any command that has no query of its own. */
  static List<PgType> parameterTypesOf(Command command, List<PgType> declared) {
    List<PgType> types = new ArrayList<>(declared);
    if (command instanceof Command.Configure configure) {
      for (Command.Call call : configure.calls()) {
        for (int i = 0; i < call.arguments().size(); i++) {
          int number = call.arguments().get(i).parameter();
          if (number > 0) {
            use(types, number, i == 2 ? PgType.BOOL : PgType.TEXT);
          }
        }
      }
    }
    types.replaceAll(type -> type == PgType.UNKNOWN ? PgType.TEXT : type);
    return types;
  }

  static ResultRows run(
      Command command, List<@Nullable Object> parameters, Transaction transaction) {
    List<String> values = new ArrayList<>();
    if (command instanceof Command.Configure configure) {
      configure.calls().forEach(call -> values.add(call(call, parameters, transaction)));
      return ResultRows.ofTexts(values, values.size());
    } else if (command instanceof Command.Show show) {
      return ResultRows.ofTexts(List.of(transaction.settings().require(show.name())), 1);
    }
    transaction
        .settings()
        .all()
        .forEach((name, value) -> Collections.addAll(values, name, value, ""));
    return ResultRows.ofTexts(values, 3);
  }

  private static String call(
      Command.Call call, List<@Nullable Object> parameters, Transaction transaction) {
    List<Argument> arguments = call.arguments();
    if (!(valueOf(arguments.get(0), parameters) instanceof String given)) {
      throw new PgError(SqlState.NULL_VALUE_NOT_ALLOWED, "SET requires parameter name");
    }
    String name = given.toLowerCase(Locale.ROOT);
    if (arguments.size() == 3) {
      Object local = valueOf(arguments.get(2), parameters);
      if (local instanceof String text) {
        local = TextFormat.read(PgType.BOOL, text, ZoneOffset.UTC);
      }
      transaction.set(
          name, (String) valueOf(arguments.get(1), parameters), Objects.equals(local, 1L));
    }
    return transaction.settings().require(name);
  }

  private static @Nullable Object valueOf(Argument argument, List<@Nullable Object> parameters) {
    return argument.parameter() == 0
        ? argument.constant()
        : parameters.get(argument.parameter() - 1);
  }

  private static void use(List<PgType> types, int number, PgType needed) {
    while (types.size() < number) {
      types.add(PgType.UNKNOWN);
    }
    PgType type = types.get(number - 1);
    if (type == PgType.UNKNOWN) {
      types.set(number - 1, needed);
    } else if (type.category() != needed.category()) {
      throw new PgError(
          SqlState.DATATYPE_MISMATCH,
          "parameter $%d must be of type %s, not %s"
              .formatted(number, needed.sqlName(), type.sqlName()));
    }
  }

  private static List<PgColumn> texts(Stream<String> names) {
    return names.map(name -> new PgColumn(name, PgType.TEXT)).toList();
  }
}
