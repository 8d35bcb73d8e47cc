package io.splout.server.qnode.postgres.command;

import io.splout.server.sql.postgres.value.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of a client. A tag is the text by which the client is told that it is done. */
public sealed interface Command {
  /**
   * A query, which is left as text for the translator.
   *
   * @param start its index in all the SQL that the client sent
   */
  record Query(String sql, int start) implements Command {}

  /** SQL that holds no statement. */
  record Empty() implements Command {}

  /** A statement that fails when its turn comes, such as a write. */
  record Refused(SqlState state, String message) implements Command {}

  /** A statement that has nothing to do in Splout. */
  record Done(String tag) implements Command {}

  /**
   * A new value for a setting.
   *
   * @param value null for the value that the session began with
   */
  record Assignment(String name, @Nullable String value) {}

  record Begin(List<Assignment> modes, String tag) implements Command {}

  /** COMMIT or ROLLBACK. With {@code chain}, a transaction with the same modes begins at once. */
  record End(boolean commit, boolean chain) implements Command {}

  record Savepoint(String name) implements Command {}

  record Release(String savepoint) implements Command {}

  record RollbackTo(String savepoint) implements Command {}

  /** SET or RESET. What is {@code local} lasts only until the transaction ends. */
  record Assign(List<Assignment> assignments, boolean local, String tag) implements Command {}

  record ResetAll() implements Command {}

  record Show(String name) implements Command {}

  record ShowAll() implements Command {}

  /** A SELECT of nothing but calls of {@code set_config} and {@code current_setting}. */
  record Configure(List<Call> calls) implements Command {}

  /** A call of {@code set_config} if it has three arguments, or of {@code current_setting}. */
  record Call(List<Argument> arguments, String label) {}

  /**
   * @param parameter the number of a parameter, or 0 if the argument is the constant
   */
  record Argument(int parameter, @Nullable String constant) {}

  record DiscardAll() implements Command {}

  /** PREPARE, with its parameters' types as they were written. */
  record Prepare(String name, List<String> types, Query query) implements Command {}

  /** EXECUTE, with its arguments as they were written. */
  record Execute(String name, List<String> arguments) implements Command {}

  /** DEALLOCATE. A null name stands for all prepared statements. */
  record Deallocate(@Nullable String name) implements Command {}

  record Declare(String name, boolean binary, boolean forwardOnly, boolean hold, Query query)
      implements Command {}

  /** FETCH, or else MOVE, which only counts the rows. */
  record Fetch(String cursor, Motion motion, long count, boolean move) implements Command {}

  /** What the count of a FETCH means. A negative count goes backward, or counts from the end. */
  enum Motion {
    /** That many rows. */
    ROWS,
    /** The one row of that number. */
    ABSOLUTE,
    /** The one row at that distance. */
    RELATIVE
  }

  /** CLOSE. A null name stands for all cursors. */
  record Close(@Nullable String cursor) implements Command {}
}
