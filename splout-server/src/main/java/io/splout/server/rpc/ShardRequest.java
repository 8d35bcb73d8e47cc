package io.splout.server.rpc;

import io.splout.server.sql.syntax.ReadOnlySql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query on one shard.
 *
 * @param values one for each placeholder in order: null, a Long, a Double, a String or a byte array
 * @param timeoutMillis the time that is left when the request is sent. It is a duration and not a
 *     deadline, because the clocks of two machines differ.
 * @param caller the name of who sent the query. A DNode serves its callers in turn.
 * @param checked the result of the QNode's check of the SQL, which saves a DNode in the same
 *     process from repeating it. It is never sent over the network.
 */
public record ShardRequest(
    ShardId shard,
    String sql,
    List<@Nullable Object> values,
    Encoding encoding,
    int timeoutMillis,
    String caller,
    @Nullable ReadOnlySql checked) {
  /**
   * The {@code caller} of a deploy's checks. Their time limit is the QNode's alone, and a DNode
   * does not shorten it. No token gives a caller this name.
   */
  public static final String DEPLOY_CHECK = "deploy-check";

  /** Makes a request from no caller in particular, whose SQL the DNode has yet to check. */
  public ShardRequest(
      ShardId shard,
      String sql,
      List<@Nullable Object> values,
      Encoding encoding,
      int timeoutMillis) {
    this(shard, sql, values, encoding, timeoutMillis, "", null);
  }

  public ShardRequest(
      ShardId shard,
      ReadOnlySql sql,
      List<@Nullable Object> values,
      Encoding encoding,
      int timeoutMillis,
      String caller) {
    this(shard, sql.text(), values, encoding, timeoutMillis, caller, sql);
  }

  public ShardRequest withTimeout(int millis) {
    return new ShardRequest(shard, sql, values, encoding, millis, caller, checked);
  }

  /** How the DNode writes the rows, so that the QNode need not parse them. */
  public enum Encoding {
    /** A JSON list with an object for each row. */
    OBJECTS,
    /** A JSON list with a list for each row. */
    ARRAYS,
    /** RFC 4180 CSV in UTF-8, whose first line holds the column names. */
    CSV,
    /** The column names and no rows: the query is prepared, and not run. */
    NAMES,
    /** A binary form with exact values, which {@link ValueReader} reads. */
    VALUES,
    /** The same bytes for one shard's part of a merge. The limit on rows does not apply. */
    PART
  }
}
