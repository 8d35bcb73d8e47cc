package io.splout.server.qnode.postgres.session;

import io.splout.server.qnode.postgres.command.Command;
import io.splout.server.qnode.postgres.wire.Formats;
import io.splout.server.qnode.postgres.wire.Replies;
import io.splout.server.qnode.query.PgQuery;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A prepared statement: a command, and the types that its client has been promised. */
final class Prepared {
  private static final int BYTES_OF_A_STATEMENT = 300;
  private static final int BYTES_OF_A_COLUMN = 24;

  final Command command;

  /** The types that the client gave, with UNKNOWN for none. */
  final List<PgType> declared;

  final List<PgType> parameterTypes;

  /** The columns of its query or of its own result. It is null if it has neither. */
  final @Nullable List<PgColumn> columns;

  /** The cache of translations decides how long this lives, so a session holds little by itself. */
  private @Nullable WeakReference<PgQuery> translated;

  private @Nullable Formats describedFormats;
  private byte[] description = {};

  Prepared(
      Command command,
      List<PgType> declared,
      List<PgType> parameterTypes,
      @Nullable List<PgColumn> columns) {
    this.command = command;
    this.declared = declared;
    this.parameterTypes = parameterTypes;
    this.columns = columns;
  }

  /** Returns the query that the command runs, or null if it runs none of its own. */
  static Command.@Nullable Query queryOf(Command command) {
    if (command instanceof Command.Declare declare) {
      return declare.query();
    }
    return command instanceof Command.Query query ? query : null;
  }

  @Nullable PgQuery translated() {
    return translated == null ? null : translated.get();
  }

  void setTranslated(@Nullable PgQuery query) {
    translated = query == null ? null : new WeakReference<>(query);
  }

  void requireNoParameters() {
    if (!parameterTypes.isEmpty()) {
      throw new PgError(
          SqlState.UNDEFINED_PARAMETER, "there is no parameter $" + parameterTypes.size());
    }
  }

  /** Sends the description of its {@link #columns}, whose bytes are kept for the next time. */
  void describe(Replies replies, Formats formats) {
    if (formats.equals(describedFormats)) {
      replies.repeat(description);
    } else {
      description = replies.rowDescription(Objects.requireNonNull(columns), formats);
      describedFormats = formats;
    }
  }

  /** Returns about how much heap it holds, if its SQL had this many characters. */
  long heapBytes(int sqlLength) {
    long bytes = BYTES_OF_A_STATEMENT + 8L * parameterTypes.size();
    // A query is kept as one text, and any other command as many small objects.
    bytes += (queryOf(command) != null ? 2L : 32L) * sqlLength;
    for (PgColumn column : columns == null ? List.<PgColumn>of() : columns) {
      bytes += BYTES_OF_A_COLUMN + column.name().length();
    }
    return bytes;
  }
}
