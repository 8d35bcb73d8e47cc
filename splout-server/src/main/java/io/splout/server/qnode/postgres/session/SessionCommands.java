package io.splout.server.qnode.postgres.session;

import io.splout.server.qnode.postgres.command.Command;
import io.splout.server.qnode.postgres.wire.Replies;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import org.jspecify.annotations.Nullable;

/** Runs the commands that only change the session's state, and so end at once and give no rows. */
final class SessionCommands {
  private final Transaction transaction;
  private final PreparedStatements statements;
  private final Portals portals;
  private final Replies replies;

  SessionCommands(
      Transaction transaction, PreparedStatements statements, Portals portals, Replies replies) {
    this.transaction = transaction;
    this.statements = statements;
    this.portals = portals;
    this.replies = replies;
  }

  /**
   * Runs a command and returns its tag.
   *
   * @param alone whether it came with no other statement in its message
   */
  String run(Command command, boolean alone) {
    if (command instanceof Command.Begin begin) {
      return begin(begin);
    } else if (command instanceof Command.End end) {
      return end(end);
    } else if (command instanceof Command.Savepoint savepoint) {
      requireBlock("SAVEPOINT");
      transaction.savepoint(savepoint.name());
      return "SAVEPOINT";
    } else if (command instanceof Command.Release release) {
      requireBlock("RELEASE SAVEPOINT");
      transaction.release(release.savepoint());
      return "RELEASE";
    } else if (command instanceof Command.RollbackTo rollback) {
      requireBlock("ROLLBACK TO SAVEPOINT");
      transaction.rollbackTo(rollback.savepoint());
      return "ROLLBACK";
    } else if (command instanceof Command.Assign assign) {
      return assign(assign, alone);
    } else if (command instanceof Command.ResetAll) {
      transaction.resetAll();
      return "RESET";
    } else if (command instanceof Command.DiscardAll) {
      return discardAll(alone);
    } else if (command instanceof Command.Deallocate deallocate) {
      return deallocate(deallocate.name());
    } else if (command instanceof Command.Close close) {
      return close(close.cursor());
    }
    return ((Command.Done) command).tag();
  }

  void requireBlock(String command) {
    if (!transaction.inBlock()) {
      throw new PgError(SqlState.NO_ACTIVE_SQL_TRANSACTION, onlyInBlocks(command));
    }
  }

  private String begin(Command.Begin begin) {
    if (transaction.inBlock()) {
      warn(SqlState.ACTIVE_SQL_TRANSACTION, "there is already a transaction in progress");
    }
    begin.modes().forEach(mode -> transaction.set(mode.name(), mode.value(), true));
    transaction.beginBlock();
    return begin.tag();
  }

  private String end(Command.End end) {
    boolean commit = end.commit() && !transaction.hasFailed();
    String tag = commit ? "COMMIT" : "ROLLBACK";
    if (end.chain()) {
      requireBlock(tag + " AND CHAIN");
      transaction.chain(commit);
      return tag;
    } else if (!transaction.inBlock()) {
      warn(SqlState.NO_ACTIVE_SQL_TRANSACTION, "there is no transaction in progress");
    }
    transaction.end(commit);
    return tag;
  }

  private String assign(Command.Assign assign, boolean alone) {
    if (assign.local() && alone && !transaction.inBlock()) {
      warn(SqlState.NO_ACTIVE_SQL_TRANSACTION, onlyInBlocks("SET LOCAL or SET TRANSACTION"));
    }
    assign.assignments().forEach(one -> transaction.set(one.name(), one.value(), assign.local()));
    return assign.tag();
  }

  private String discardAll(boolean alone) {
    if (transaction.inBlock() || !alone) {
      throw new PgError(
          SqlState.ACTIVE_SQL_TRANSACTION, "DISCARD ALL cannot run inside a transaction block");
    }
    portals.closeNamed();
    statements.closeNamed();
    transaction.resetAll();
    transaction.end(true);
    return "DISCARD ALL";
  }

  private String deallocate(@Nullable String name) {
    if (name == null) {
      statements.closeNamed();
      return "DEALLOCATE ALL";
    }
    statements.get(name);
    statements.close(name);
    return "DEALLOCATE";
  }

  private String close(@Nullable String cursor) {
    if (cursor == null) {
      portals.closeNamed();
      return "CLOSE CURSOR ALL";
    }
    portals.get(cursor);
    portals.close(cursor);
    return "CLOSE CURSOR";
  }

  private void warn(SqlState state, String message) {
    if (!transaction.settings().require("client_min_messages").equals("error")) {
      replies.warning(state, message);
    }
  }

  private static String onlyInBlocks(String command) {
    return command + " can only be used in transaction blocks";
  }
}
