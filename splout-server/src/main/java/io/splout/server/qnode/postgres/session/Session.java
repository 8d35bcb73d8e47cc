package io.splout.server.qnode.postgres.session;

import io.splout.server.process.HeapBudget;
import io.splout.server.qnode.postgres.command.Command;
import io.splout.server.qnode.postgres.wire.Formats;
import io.splout.server.qnode.postgres.wire.Message;
import io.splout.server.qnode.postgres.wire.Outbox;
import io.splout.server.qnode.postgres.wire.Replies;
import io.splout.server.qnode.query.PgErrors;
import io.splout.server.qnode.query.PgQueries;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers the messages of a client that has logged in, by the simple and the extended protocol.
 * {@link #handle} starts on a message, and {@link #resume} goes on with it while the session
 * {@linkplain #isBusy is busy}. Neither blocks, and both report errors to the client themselves.
 */
public final class Session implements AutoCloseable {
  private static final String MESSAGE_TYPES = "QPBDECHSFdcf";
  private static final int BYTES_OF_A_COMMAND = 100;

  private final Outbox out;
  private final Replies replies;
  private final SessionMemory memory;
  private final Steps steps;
  private final PreparedStatements statements;
  private final Portals portals;
  private final Transaction transaction;
  private final SessionQueries queries;
  private final PortalRunner runner;

  /** The settings as the client was last told them. */
  private @Nullable PgSettings reported;

  /** Whether the message in hand is one that ends with ReadyForQuery, even after an error. */
  private boolean simple;

  /** The heap that the commands of the simple query in hand hold. */
  private long scriptBytes;

  private boolean skippingToSync;
  private boolean ready;

  /**
   * @param wake is called, on any thread, when the session has stopped {@linkplain #isWaiting
   *     waiting}
   */
  public Session(Login login, PgQueries service, HeapBudget budget, Outbox out, Runnable wake) {
    this.out = out;
    replies = new Replies(out);
    memory = new SessionMemory(budget);
    steps = new Steps(wake);
    statements = new PreparedStatements(memory);
    portals = new Portals(memory);
    transaction = new Transaction(login.settings(), portals, memory);
    queries = new SessionQueries(service, login, transaction, steps);
    runner = new PortalRunner(queries, transaction, statements, portals, steps, out);
  }

  /** Tells the client its settings, and that it may send queries. */
  public void greet() {
    readyForQuery();
  }

  /** Tells whether it has work left, which must be done before it takes another message. */
  public boolean isBusy() {
    return !steps.isEmpty();
  }

  /** Tells whether its work cannot go on until a query or a translation ends. */
  public boolean isWaiting() {
    return steps.isWaiting();
  }

  /** Tells whether it has taken no message since its last ReadyForQuery. */
  public boolean isReady() {
    return ready;
  }

  /**
   * @throws PgError if the message is of no known type, so that the connection cannot go on
   */
  public void handle(Message message) {
    char type = message.type();
    if (MESSAGE_TYPES.indexOf(type) < 0) {
      throw new PgError(SqlState.PROTOCOL_VIOLATION, "invalid frontend message type " + (int) type);
    } else if (skippingToSync && type != 'S') {
      return;
    }
    ready = false;
    portals.settle();
    simple = type == 'Q' || type == 'F' || type == 'S';
    try {
      switch (type) {
        case 'B' -> bind(message);
        case 'D' -> describe(message);
        case 'E' -> execute(message);
        case 'S' -> sync(message);
        case 'P' -> parse(message);
        case 'Q' -> query(message);
        case 'C' -> close(message);
        case 'H' -> out.flush();
        case 'F' -> throw PgError.unsupported("the protocol's function call", -1);
        default -> {
          // The protocol says to ignore the messages of a COPY that has failed.
        }
      }
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      fail(PgErrors.of(e));
    }
  }

  /** Does the next part of its work. It must be busy and not waiting. */
  public void resume() {
    try {
      steps.runNext();
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      fail(PgErrors.of(e));
    }
  }

  /** Stops the statement that is running, if there is one. */
  public void cancel() {
    if (isBusy()) {
      fail(new PgError(SqlState.QUERY_CANCELED, "canceling statement due to user request"));
    }
  }

  private void query(Message message) {
    String sql = message.string();
    message.requireEnd();
    statements.close("");
    queries.parse(
        sql,
        commands -> {
          long bytes = 4L * sql.length() + (long) BYTES_OF_A_COMMAND * commands.size();
          if (bytes >= HeapBudget.SMALL_BYTES) {
            memory.require(bytes);
            scriptBytes = bytes;
          }
          runScript(sql, commands, 0);
        });
  }

  private void runScript(String sql, List<Command> commands, int index) {
    portals.settle();
    if (index == commands.size()) {
      transaction.commitIfImplicit();
      portals.close("");
      readyForQuery();
      return;
    }
    steps.push(() -> runScript(sql, commands, index + 1));
    Command command = commands.get(index);
    runner.prepare(
        command,
        sql,
        List.of(),
        statement -> {
          statement.requireNoParameters();
          List<PgColumn> columns = runner.columnsOf(statement);
          // Only a cursor that was declared BINARY gives binary values in a simple query.
          boolean binary =
              command instanceof Command.Fetch fetch
                  && portals.get(fetch.cursor()).formats.equals(Formats.BINARY);
          Portal portal =
              new Portal(statement, List.of(), columns, binary ? Formats.BINARY : Formats.TEXT);
          portals.open("", portal, 0);
          if (columns != null) {
            replies.rowDescription(columns, portal.formats);
          }
          runner.execute(portal, 0, sql, commands.size() == 1);
        });
  }

  private void parse(Message message) {
    String name = message.string();
    String sql = message.string();
    List<PgType> declared = new ArrayList<>();
    for (int count = message.int16(); count > 0; count--) {
      declared.add(typeOf(message.int32()));
    }
    message.requireEnd();
    if (name.isEmpty()) {
      statements.close(name);
    }
    queries.parse(
        sql,
        commands -> {
          if (commands.size() > 1) {
            throw new PgError(
                SqlState.SYNTAX_ERROR, "cannot insert multiple commands into a prepared statement");
          }
          runner.prepare(
              commands.get(0),
              sql,
              declared,
              statement -> {
                statements.add(name, statement, sql.length());
                replies.parseComplete();
              });
        });
  }

  private static PgType typeOf(int oid) {
    PgType type = oid == 0 ? PgType.UNKNOWN : PgType.withOid(oid);
    if (type == null) {
      throw PgError.unsupported(
          "a parameter of the type with the OID " + Integer.toUnsignedString(oid), -1);
    }
    return type;
  }

  private void bind(Message message) {
    String name = message.string();
    PreparedStatements.Entry entry = statements.get(message.string());
    Prepared statement = entry.statement();
    runner.admit(statement.command);
    List<@Nullable Object> parameters = parameters(message, statement.parameterTypes);
    Formats formats = message.formats();
    message.requireEnd();
    List<PgColumn> columns = runner.columnsOf(statement);
    if (columns != null) {
      formats.requireFor(columns.size(), "result columns");
    }
    // A named portal is counted with its statement, which it keeps even if that is closed.
    long bytes = PortalRunner.heapBytes(parameters) + (name.isEmpty() ? 0 : entry.bytes());
    portals.open(name, new Portal(statement, parameters, columns, formats), bytes);
    replies.bindComplete();
  }

  private List<@Nullable Object> parameters(Message message, List<PgType> types) {
    Formats formats = message.formats();
    int count = message.int16();
    if (count != types.size()) {
      throw new PgError(
          SqlState.PROTOCOL_VIOLATION,
          "bind message supplies %d parameters, but the prepared statement requires %d"
              .formatted(count, types.size()));
    }
    formats.requireFor(count, "parameters");
    ZoneId zone = transaction.settings().zone();
    List<@Nullable Object> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      values.add(message.value(types.get(i), formats.isBinary(i), zone));
    }
    return values;
  }

  private void describe(Message message) {
    boolean ofStatement = namesStatement(message);
    String name = message.string();
    message.requireEnd();
    if (ofStatement) {
      Prepared statement = statements.get(name).statement();
      List<PgColumn> columns = runner.columnsOf(statement);
      replies.parameterDescription(statement.parameterTypes);
      describe(statement, columns, Formats.TEXT);
    } else {
      Portal portal = portals.get(name);
      describe(portal.statement, portal.columns, portal.formats);
    }
  }

  private void describe(Prepared statement, @Nullable List<PgColumn> columns, Formats formats) {
    if (columns == null) {
      replies.noData();
    } else if (statement.columns != null) {
      statement.describe(replies, formats);
    } else {
      replies.rowDescription(columns, formats);
    }
  }

  private void execute(Message message) {
    String name = message.string();
    int limit = Math.max(0, message.int32());
    message.requireEnd();
    runner.execute(portals.get(name), limit, null, true);
  }

  private void close(Message message) {
    boolean ofStatement = namesStatement(message);
    String name = message.string();
    message.requireEnd();
    if (ofStatement) {
      statements.close(name);
    } else {
      portals.close(name);
    }
    replies.closeComplete();
  }

  /** Reads the letter that says whether a statement or a portal is meant. */
  private static boolean namesStatement(Message message) {
    int kind = message.int8();
    if (kind != 'S' && kind != 'P') {
      throw new PgError(SqlState.PROTOCOL_VIOLATION, "invalid message subtype " + kind);
    }
    return kind == 'S';
  }

  private void sync(Message message) {
    skippingToSync = false;
    message.requireEnd();
    transaction.commitIfImplicit();
    readyForQuery();
  }

  private void fail(PgError error) {
    steps.clear();
    portals.closeInUse();
    transaction.fail();
    replies.error(error, queries.takePosition(error));
    if (simple) {
      readyForQuery();
    } else {
      skippingToSync = true;
    }
  }

  private void readyForQuery() {
    memory.release(scriptBytes);
    scriptBytes = 0;
    PgSettings settings = transaction.settings();
    if (settings != reported) {
      for (String name : SettingDefinition.REPORTED) {
        String value = settings.require(name);
        if (reported == null || !value.equals(reported.get(name))) {
          replies.parameterStatus(PgSettings.spelling(name), value);
        }
      }
      reported = settings;
    }
    replies.readyForQuery(transaction.status());
    ready = true;
  }

  /** Cancels the query that is running, and gives back the session's share of the heap. */
  @Override
  public void close() {
    steps.clear();
    memory.close();
  }
}
