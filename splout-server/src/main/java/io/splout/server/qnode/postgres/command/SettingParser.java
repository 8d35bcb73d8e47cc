package io.splout.server.qnode.postgres.command;

import io.splout.server.qnode.postgres.command.Command.Assignment;
import io.splout.server.sql.postgres.syntax.PgToken;
import io.splout.server.sql.postgres.syntax.PgToken.Kind;
import io.splout.server.sql.postgres.syntax.PgTokens;
import io.splout.server.sql.postgres.value.PgError;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses what follows SET, RESET and SHOW, and the modes of a transaction. */
final class SettingParser {
  private static final Pattern HOURS_AND_MINUTES = Pattern.compile("([+-]?)(\\d\\d?):([0-5]\\d)");

  private final PgTokens in;

  SettingParser(PgTokens in) {
    this.in = in;
  }

  Command set() {
    boolean local = in.accept("local");
    if (!local && !in.at("session", "authorization") && !in.at("session", "characteristics")) {
      in.accept("session");
    }
    if (in.at("constraints") || in.at("transaction", "snapshot")) {
      return CommandParser.unsupported(
          in.at("constraints") ? "SET CONSTRAINTS" : "SET TRANSACTION SNAPSHOT");
    } else if (in.accept("transaction")) {
      return new Command.Assign(someModes(""), true, "SET");
    } else if (in.accept("session", "characteristics", "as", "transaction")) {
      return new Command.Assign(someModes("default_"), local, "SET");
    }
    return new Command.Assign(List.of(assignment()), local, "SET");
  }

  Command reset() {
    return in.accept("all")
        ? new Command.ResetAll()
        : new Command.Assign(List.of(new Assignment(name(), null)), false, "RESET");
  }

  Command show() {
    return in.accept("all") ? new Command.ShowAll() : new Command.Show(name());
  }

  /** Reads modes up to the end, as values for the settings whose names have this prefix. */
  List<Assignment> modes(String prefix) {
    return in.atEnd() ? List.of() : someModes(prefix);
  }

  private List<Assignment> someModes(String prefix) {
    List<Assignment> modes = new ArrayList<>();
    do {
      modes.add(mode(prefix + "transaction_"));
    } while (in.accept(",") || !in.atEnd());
    return modes;
  }

  private Assignment mode(String prefix) {
    if (in.accept("isolation", "level")) {
      for (String level :
          List.of("serializable", "repeatable read", "read committed", "read uncommitted")) {
        if (in.accept(level.split(" "))) {
          return new Assignment(prefix + "isolation", level);
        }
      }
      throw in.unexpected();
    } else if (in.accept("read", "only")) {
      return new Assignment(prefix + "read_only", "on");
    } else if (in.accept("read", "write")) {
      return new Assignment(prefix + "read_only", "off");
    }
    boolean negated = in.accept("not");
    in.expect("deferrable");
    return new Assignment(prefix + "deferrable", negated ? "off" : "on");
  }

  private Assignment assignment() {
    boolean hasOperator = Set.of("to", "=", ".").contains(in.peek(1).symbol());
    if (in.accept("time", "zone")) {
      return new Assignment("timezone", in.accept("local") ? null : zone());
    } else if (in.accept("session", "authorization")) {
      return new Assignment("session_authorization", values(false));
    } else if (!hasOperator && in.accept("names")) {
      return new Assignment("client_encoding", in.atEnd() ? null : values(false));
    } else if (!hasOperator && in.accept("schema")) {
      return new Assignment("search_path", values(true));
    } else if (!hasOperator && in.accept("role")) {
      return new Assignment("role", values(false));
    }
    String name = name();
    if (!in.accept("to")) {
      in.expect("=");
    }
    return new Assignment(name, values(name.equals("search_path")));
  }

  /** An interval becomes a number of hours, which means the same. */
  private @Nullable String zone() {
    if (!in.accept("interval")) {
      return values(false);
    }
    PgToken interval = in.next();
    Matcher parts = HOURS_AND_MINUTES.matcher(interval.text());
    if (!parts.matches()) {
      throw PgError.unsupported("a time zone's interval other than 'HH:MM'", interval.start());
    }
    in.accept("hour", "to", "minute");
    return parts.group(1)
        + (Integer.parseInt(parts.group(2)) + Integer.parseInt(parts.group(3)) / 60.0);
  }

  private String name() {
    if (in.accept("time", "zone")) {
      return "timezone";
    } else if (in.accept("transaction", "isolation", "level")) {
      return "transaction_isolation";
    } else if (in.accept("session", "authorization")) {
      return "session_authorization";
    }
    StringJoiner name = new StringJoiner(".");
    do {
      name.add(in.label());
    } while (in.accept("."));
    return name.toString().toLowerCase(Locale.ROOT);
  }

  /**
   * Returns a list of values as one text, or null for DEFAULT.
   *
   * @param areNames whether each is a name, which keeps quotes if it needs them
   */
  private @Nullable String values(boolean areNames) {
    return in.accept("default") ? null : String.join(", ", in.list(() -> value(areNames)));
  }

  private String value(boolean isName) {
    String sign = !in.accept("+") && in.accept("-") ? "-" : "";
    Kind kind = in.token().kind();
    boolean isText = kind == Kind.WORD || kind == Kind.QUOTED_NAME || kind == Kind.STRING;
    if (kind != Kind.NUMBER && !(isText && sign.isEmpty())) {
      throw in.unexpected();
    }
    String value = sign + in.next().text();
    return isName && !value.matches("[a-z_][a-z0-9_]*")
        ? '"' + value.replace("\"", "\"\"") + '"'
        : value;
  }
}
