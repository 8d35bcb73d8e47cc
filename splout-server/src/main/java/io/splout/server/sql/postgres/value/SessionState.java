package io.splout.server.sql.postgres.value;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a query can learn of the session that runs it. */
public interface SessionState {
  ZoneId zone();

  /** Returns the time at which the transaction began, in whole microseconds. */
  Instant transactionStart();

  /**
   * Returns a setting as SHOW gives it, or null if there is none. The name is in lower case. The
   * user's name is the setting {@code session_authorization}.
   */
  @Nullable String setting(String name);

  /** Returns every setting by its name, as they are now. */
  Map<String, String> settings();

  /** Returns the number by which a request to cancel names this session. */
  int processId();
}
