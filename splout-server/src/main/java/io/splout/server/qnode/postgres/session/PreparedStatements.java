package io.splout.server.qnode.postgres.session;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.HashMap;
import java.util.Map;

/** A session's prepared statements by name. The unnamed one has the empty name. */
final class PreparedStatements {
  private static final int MAX = 10_000;

  /** A statement, and the bytes that it is counted as. */
  record Entry(Prepared statement, long bytes) {}

  private final Map<String, Entry> byName = new HashMap<>();
  private final SessionMemory memory;

  PreparedStatements(SessionMemory memory) {
    this.memory = memory;
  }

  void add(String name, Prepared statement, int sqlLength) {
    if (byName.containsKey(name)) {
      throw new PgError(
          SqlState.DUPLICATE_PREPARED_STATEMENT,
          "prepared statement \"%.100s\" already exists".formatted(name));
    } else if (byName.size() >= MAX && !name.isEmpty()) {
      throw SessionMemory.tooMany(MAX, "prepared statements", "DEALLOCATE some.");
    }
    long bytes = 2L * name.length() + statement.heapBytes(sqlLength);
    memory.require(bytes);
    byName.put(name, new Entry(statement, bytes));
  }

  Entry get(String name) {
    Entry entry = byName.get(name);
    if (entry == null) {
      throw new PgError(
          SqlState.INVALID_SQL_STATEMENT_NAME,
          name.isEmpty()
              ? "unnamed prepared statement does not exist"
              : "prepared statement \"%.100s\" does not exist".formatted(name));
    }
    return entry;
  }

  /** Does nothing if there is no such statement. */
  void close(String name) {
    Entry entry = byName.remove(name);
    if (entry != null) {
      memory.release(entry.bytes);
    }
  }

  void closeNamed() {
    byName.keySet().stream().filter(name -> !name.isEmpty()).toList().forEach(this::close);
  }
}
