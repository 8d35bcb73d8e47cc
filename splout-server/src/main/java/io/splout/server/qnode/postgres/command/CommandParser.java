package io.splout.server.qnode.postgres.command;

import io.splout.server.qnode.postgres.command.Command.Motion;
import io.splout.server.sql.postgres.syntax.PgText;
import io.splout.server.sql.postgres.syntax.PgToken.Kind;
import io.splout.server.sql.postgres.syntax.PgTokenizer;
import io.splout.server.sql.postgres.syntax.PgTokens;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Tells the kind of each statement from its first words, and parses all but the queries. */
public final class CommandParser {
  /** More rows than any cursor has, and yet far from overflowing when it is added to a place. */
  private static final long ALL_ROWS = Integer.MAX_VALUE;

  private static final Set<String> QUERIES = Set.of("select", "values", "table", "with", "(");
  private static final Set<String> WRITES =
      words(
          """
          alter analyse analyze cluster comment create delete drop grant import insert merge
          reassign refresh reindex revoke security truncate update vacuum""");
  private static final Set<String> UNSUPPORTED =
      words("call checkpoint copy do explain listen load lock notify");

  private final PgText text;
  private final PgTokens in;
  private final SettingParser settings;

  private CommandParser(PgText text) {
    this.text = text;
    in = new PgTokens(text);
    settings = new SettingParser(in);
  }

  /**
   * Returns at least one command.
   *
   * @throws PgError if a statement other than a query has a syntax error
   */
  public static List<Command> parse(String sql) {
    List<Command> commands = new ArrayList<>(1);
    for (PgText text : PgTokenizer.statements(sql)) {
      commands.add(new CommandParser(text).statement());
    }
    return commands.isEmpty() ? List.of(new Command.Empty()) : commands;
  }

  private Command statement() {
    String word = in.symbol();
    if (QUERIES.contains(word)) {
      Command configure = ConfigureParser.parse(text);
      return configure != null ? configure : query();
    } else if (WRITES.contains(word)) {
      return new Command.Refused(SqlState.READ_ONLY_SQL_TRANSACTION, cannotWrite(word));
    } else if (UNSUPPORTED.contains(word)) {
      return unsupported(word.toUpperCase(Locale.ROOT));
    }
    PgError unknown = in.unexpected();
    in.next();
    Command command =
        switch (word) {
          case "begin", "start" -> begin(word);
          case "commit", "end" -> end(true);
          case "rollback", "abort" -> end(false);
          case "savepoint" -> new Command.Savepoint(in.name());
          case "release" -> new Command.Release(savepoint());
          case "set" -> settings.set();
          case "reset" -> settings.reset();
          case "show" -> settings.show();
          case "discard" -> discard();
          case "prepare" -> prepare();
          case "execute" -> new Command.Execute(in.name(), in.at("(") ? fragments() : List.of());
          case "deallocate" -> deallocate();
          case "declare" -> declare();
          case "fetch", "move" -> fetch(word.equals("move"));
          case "close" -> new Command.Close(in.accept("all") ? null : in.name());
          case "unlisten" -> unlisten();
          default -> throw unknown;
        };
    if (!(command instanceof Command.Refused
        || command instanceof Command.Prepare
        || command instanceof Command.Declare)) {
      in.expectEnd();
    }
    return command;
  }

  /** Takes the rest of the statement as a query. */
  private Command.Query query() {
    if (WRITES.contains(in.symbol())) {
      throw new PgError(SqlState.READ_ONLY_SQL_TRANSACTION, cannotWrite(in.symbol()));
    } else if (!QUERIES.contains(in.symbol())) {
      throw in.unexpected();
    }
    return new Command.Query(in.rest().text(), in.position());
  }

  private Command begin(String word) {
    if (word.equals("start")) {
      in.expect("transaction");
    } else {
      skipOneOf("work", "transaction");
    }
    return new Command.Begin(
        settings.modes(""), word.equals("start") ? "START TRANSACTION" : "BEGIN");
  }

  private Command end(boolean commit) {
    if (in.at("prepared")) {
      return unsupported("two-phase commit");
    }
    skipOneOf("work", "transaction");
    if (!commit && in.accept("to")) {
      return new Command.RollbackTo(savepoint());
    }
    return new Command.End(commit, !in.accept("and", "no", "chain") && in.accept("and", "chain"));
  }

  private String savepoint() {
    if (in.peek(1).kind() != Kind.END) {
      in.accept("savepoint");
    }
    return in.name();
  }

  private Command discard() {
    if (in.accept("all")) {
      return new Command.DiscardAll();
    } else if (in.accept("temp") || in.accept("temporary")) {
      return new Command.Done("DISCARD TEMP");
    } else if (in.accept("plans")) {
      return new Command.Done("DISCARD PLANS");
    }
    in.expect("sequences");
    return new Command.Done("DISCARD SEQUENCES");
  }

  private Command unlisten() {
    if (!in.accept("*")) {
      in.name();
    }
    return new Command.Done("UNLISTEN");
  }

  private Command prepare() {
    if (in.at("transaction") && in.peek(1).kind() == Kind.STRING) {
      return unsupported("two-phase commit");
    }
    String name = in.name();
    List<String> types = in.at("(") ? fragments() : List.of();
    in.expect("as");
    return new Command.Prepare(name, types, query());
  }

  private Command deallocate() {
    if (in.peek(1).kind() != Kind.END) {
      in.accept("prepare");
    }
    return new Command.Deallocate(in.accept("all") ? null : in.name());
  }

  /** Reads a list in brackets, and returns the text of each item. */
  private List<String> fragments() {
    return in.bracketed(
        () -> {
          int start = in.position();
          int end = start;
          int depth = 0;
          while (depth > 0 || !(in.at(",") || in.at(")") || in.at("]"))) {
            depth += in.at("(") || in.at("[") ? 1 : in.at(")") || in.at("]") ? -1 : 0;
            end = in.next().end();
          }
          if (end == start) {
            throw in.unexpected();
          }
          return text.sql().substring(start, end);
        });
  }

  private Command declare() {
    String name = in.name();
    boolean binary = false;
    boolean forwardOnly = false;
    while (!in.accept("cursor")) {
      if (in.accept("binary")) {
        binary = true;
      } else if (in.accept("no", "scroll")) {
        forwardOnly = true;
      } else if (!skipOneOf("scroll", "insensitive", "asensitive")) {
        throw in.unexpected();
      }
    }
    boolean hold = !in.accept("without", "hold") && in.accept("with", "hold");
    in.expect("for");
    return new Command.Declare(name, binary, forwardOnly, hold, query());
  }

  private Command fetch(boolean move) {
    Motion motion = Motion.ROWS;
    long count = 1;
    // A single word is the cursor's name, even if it is a word such as "next".
    if (in.peek(1).kind() != Kind.END) {
      if (in.at("first") || in.at("last")) {
        motion = Motion.ABSOLUTE;
        count = in.next().text().equals("first") ? 1 : -1;
      } else if (in.at("absolute") || in.at("relative")) {
        motion = in.next().text().equals("absolute") ? Motion.ABSOLUTE : Motion.RELATIVE;
        count = signedInteger();
      } else if (in.accept("prior")) {
        count = -1;
      } else if (in.accept("backward")) {
        count = -rowCount();
      } else if (!in.accept("next")) {
        in.accept("forward");
        count = rowCount();
      }
      skipOneOf("from", "in");
    }
    return new Command.Fetch(in.name(), motion, count, move);
  }

  private long rowCount() {
    if (in.accept("all")) {
      return ALL_ROWS;
    }
    return in.token().kind() == Kind.NUMBER || in.at("-") || in.at("+") ? signedInteger() : 1;
  }

  private long signedInteger() {
    boolean negative = !in.accept("+") && in.accept("-");
    if (in.token().kind() != Kind.NUMBER || !in.token().text().matches("[0-9]{1,18}")) {
      throw in.unexpected();
    }
    long number = Math.min(ALL_ROWS, Long.parseLong(in.next().text()));
    return negative ? -number : number;
  }

  private boolean skipOneOf(String... words) {
    return Arrays.stream(words).anyMatch(in::accept);
  }

  static Command unsupported(String construct) {
    PgError error = PgError.unsupported(construct, -1);
    return new Command.Refused(error.state(), error.getMessage());
  }

  private static String cannotWrite(String word) {
    return "cannot execute %s: Splout is read-only, and its data changes by a deploy"
        .formatted(word.toUpperCase(Locale.ROOT));
  }

  private static Set<String> words(String text) {
    return Set.of(text.split("\\s+"));
  }
}
