package io.splout.server.qnode.postgres.session;

import io.splout.server.qnode.postgres.command.Command;
import io.splout.server.qnode.postgres.wire.DataRows;
import io.splout.server.qnode.postgres.wire.Formats;
import io.splout.server.qnode.postgres.wire.Outbox;
import io.splout.server.qnode.postgres.wire.Replies;
import io.splout.server.rpc.ValueReader;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes any command through its stages: it prepares it, runs it, and sends its rows. */
final class PortalRunner {
  private static final int BYTES_OF_A_VALUE = 48;

  private final SessionQueries queries;
  private final Transaction transaction;
  private final PrepareCommands prepareCommands;
  private final Portals portals;
  private final SessionCommands commands;
  private final Steps steps;
  private final Outbox out;
  private final Replies replies;
  private final DataRows dataRows;

  PortalRunner(
      SessionQueries queries,
      Transaction transaction,
      PreparedStatements statements,
      Portals portals,
      Steps steps,
      Outbox out) {
    this.queries = queries;
    this.transaction = transaction;
    this.portals = portals;
    this.steps = steps;
    this.out = out;
    replies = new Replies(out);
    dataRows = new DataRows(out);
    prepareCommands = new PrepareCommands(queries, statements, replies);
    commands = new SessionCommands(transaction, statements, portals, replies);
  }

  /** Starts a transaction if none is open, and throws if a failed one forbids the command. */
  void admit(Command command) {
    transaction.ensureStarted();
    if (transaction.hasFailed()
        && !(command instanceof Command.End
            || command instanceof Command.RollbackTo
            || command instanceof Command.Empty)) {
      throw new PgError(
          SqlState.IN_FAILED_SQL_TRANSACTION,
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  /**
   * Finds the types of a command's parameters and columns.
   *
   * @param sql all that the client sent with the command
   */
  void prepare(Command command, String sql, List<PgType> declared, Consumer<Prepared> then) {
    admit(command);
    if (command instanceof Command.Refused refused) {
      throw new PgError(refused.state(), refused.message());
    } else if (Prepared.queryOf(command) != null) {
      queries.prepare(command, sql, declared, then);
    } else {
      if (command instanceof Command.Show show) {
        transaction.settings().require(show.name());
      }
      List<PgType> types = SettingCommands.parameterTypesOf(command, declared);
      then.accept(new Prepared(command, declared, types, SettingCommands.columnsOf(command)));
    }
  }

  /** Returns the columns that a statement would give now, or null if it gives no rows. */
  @Nullable List<PgColumn> columnsOf(Prepared statement) {
    Command command = statement.command;
    if (command instanceof Command.Query) {
      return statement.columns;
    } else if (command instanceof Command.Execute execute) {
      return columnsOf(prepareCommands.target(execute));
    } else if (command instanceof Command.Fetch fetch) {
      return fetch.move() ? null : portals.get(fetch.cursor()).columns;
    }
    return command instanceof Command.Declare ? null : statement.columns;
  }

  /**
   * Runs a portal if it has not run yet, and sends its next rows.
   *
   * @param limit the most rows to send, or 0 for all
   * @param sql the simple query that the command is in, or null if it came by Parse
   * @param alone whether it came with no other statement in its message
   */
  void execute(Portal portal, int limit, @Nullable String sql, boolean alone) {
    Command command = portal.statement.command;
    admit(command);
    portals.use(portal);
    if (portal.columns != null) {
      if (portal.started) {
        send(portal, limit, 0);
      } else {
        start(portal, limit > 0, () -> send(portal, limit, 0));
      }
    } else if (command instanceof Command.Empty) {
      replies.emptyQueryResponse();
    } else if (portal.started) {
      throw new PgError(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "portal cannot be run again");
    } else {
      portal.started = true;
      if (command instanceof Command.Prepare prepare) {
        prepareCommands.prepare(prepare, sql);
      } else if (command instanceof Command.Declare declare) {
        declare(declare, portal, alone);
      } else if (command instanceof Command.Fetch move) {
        fetch(move, (cursor, moved) -> replies.commandComplete("MOVE " + moved.count()));
      } else {
        replies.commandComplete(commands.run(command, alone));
      }
    }
  }

  /** Gets the result of a portal that gives rows. */
  private void start(Portal portal, boolean kept, Runnable then) {
    portal.started = true;
    Consumer<ResultRows> fill =
        rows -> {
          portals.fill(portal, rows, kept);
          then.run();
        };
    Command command = portal.statement.command;
    if (command instanceof Command.Query || command instanceof Command.Declare) {
      queries.run(portal.statement, portal.parameters, fill);
    } else if (command instanceof Command.Execute execute) {
      Prepared target = prepareCommands.target(execute);
      requireColumns(portal, target.columns);
      prepareCommands.evaluateArguments(
          execute, target, values -> queries.run(target, values, fill));
    } else if (command instanceof Command.Fetch fetch) {
      fetch(
          fetch,
          (cursor, fetched) -> {
            requireColumns(portal, cursor.columns);
            fill.accept(
                new ResultRows(fetched.rows(), Objects.requireNonNull(cursor.columns).size()));
          });
    } else {
      fill.accept(SettingCommands.run(command, portal.parameters, transaction));
    }
  }

  /** Sends rows until the outbox is full, and leaves the rest to a later step. */
  private void send(Portal portal, int limit, int alreadySent) {
    List<PgColumn> columns = Objects.requireNonNull(portal.columns);
    ZoneId zone = transaction.settings().zone();
    ResultRows rows = portal.rows;
    int sent = alreadySent;
    while (rows != null && (limit == 0 || sent < limit)) {
      if (out.isFull()) {
        int count = sent;
        steps.push(() -> send(portal, limit, count));
        return;
      }
      ValueReader row = rows.next();
      if (row == null) {
        break;
      }
      dataRows.write(row, columns, portal.formats, zone);
      sent++;
    }
    if (limit > 0 && sent == limit) {
      replies.portalSuspended();
      return;
    }
    Command command = portal.statement.command;
    if (!(command instanceof Command.Declare)) {
      portals.dropRows(portal);
    }
    boolean shows = command instanceof Command.Show || command instanceof Command.ShowAll;
    replies.commandComplete(
        shows ? "SHOW" : (command instanceof Command.Fetch ? "FETCH " : "SELECT ") + sent);
  }

  /** The query runs now, so all of a cursor's rows come from the version of its DECLARE. */
  private void declare(Command.Declare declare, Portal declaring, boolean alone) {
    if (!declare.hold() && alone) {
      commands.requireBlock("DECLARE CURSOR");
    }
    Prepared statement = declaring.statement;
    Formats formats = declare.binary() ? Formats.BINARY : Formats.TEXT;
    Portal cursor = new Portal(statement, declaring.parameters, statement.columns, formats);
    cursor.hold = declare.hold();
    cursor.forwardOnly = declare.forwardOnly();
    portals.open(
        declare.name(),
        cursor,
        statement.heapBytes(declare.query().sql().length()) + heapBytes(cursor.parameters));
    portals.use(cursor);
    start(cursor, true, () -> replies.commandComplete("DECLARE CURSOR"));
  }

  private void fetch(Command.Fetch fetch, BiConsumer<Portal, ResultRows.Fetched> then) {
    Portal cursor = portals.get(fetch.cursor());
    portals.use(cursor);
    if (Prepared.queryOf(cursor.statement.command) == null || cursor.columns == null) {
      throw PgError.unsupported("FETCH from a portal that is not a query", -1);
    } else if (!cursor.started) {
      start(cursor, true, () -> fetch(fetch, then));
    } else if (cursor.rows != null) {
      then.accept(cursor, cursor.rows.fetch(fetch, cursor.forwardOnly));
    } else if (fetch.motion() == Command.Motion.ROWS && fetch.count() >= 0) {
      then.accept(cursor, new ResultRows.Fetched(ByteBuffer.allocate(0), 0));
    } else {
      throw new PgError(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "cursor can only scan forward");
    }
  }

  /** What a name stands for can change between a portal's Bind and its Execute. */
  private static void requireColumns(Portal portal, @Nullable List<PgColumn> columns) {
    if (!Objects.equals(portal.columns, columns)) {
      throw new PgError(SqlState.FEATURE_NOT_SUPPORTED, Replies.RESULT_TYPE_CHANGED);
    }
  }

  static long heapBytes(List<@Nullable Object> values) {
    long bytes = (long) BYTES_OF_A_VALUE * values.size();
    for (Object value : values) {
      if (value instanceof String text) {
        bytes += 2L * text.length();
      } else if (value instanceof byte[] blob) {
        bytes += blob.length;
      }
    }
    return bytes;
  }
}
