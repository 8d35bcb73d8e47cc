package io.splout.server.auth;

import java.util.Locale;
import java.util.Set;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * What the sender of a request is allowed to do. A route that lists tablespaces uses this to leave
 * out those that the caller may not read.
 *
 * @param tablespaces the tablespaces that the caller may read, if its rank does not let it read all
 *     of them
 * @param name tells callers apart when they share the cluster, and says in the logs who sent a
 *     query. It never holds a token.
 * @param grant what a customer's token lets the caller see, or null for any other caller
 */
public record Caller(
    Rank rank, Set<String> tablespaces, String name, @Nullable CustomerGrant grant) {
  private static final String ATTRIBUTE = Caller.class.getName();
  private static final Caller NOBODY = new Caller(Rank.ANONYMOUS, Set.of());

  public enum Rank {
    /** The caller sent no token, and may read only the public tablespaces. */
    ANONYMOUS,
    /** The caller has a signed token, and may see only the tables and rows that it names. */
    CUSTOMER,
    /** The caller has a read token that is limited to certain tablespaces. */
    LIMITED_READER,
    /** The caller may read every tablespace. */
    READER,
    /**
     * The caller may do everything. On a QNode this is the operator, and on a DNode it is another
     * node.
     */
    ADMIN
  }

  /** Creates a caller who is not a customer, and is known only by its rank. */
  public Caller(Rank rank, Set<String> tablespaces) {
    this(rank, tablespaces, rank.name().toLowerCase(Locale.ROOT), null);
  }

  /** Returns the holder of a customer's token, who may read no tablespace as a whole. */
  public static Caller customer(String name, CustomerGrant grant) {
    return new Caller(Rank.CUSTOMER, Set.of(), name, grant);
  }

  /**
   * Returns the caller that {@link RequestGuard} admitted for this request. A request that passed
   * no check gets a caller that may do nothing.
   */
  public static Caller of(Request request) {
    return request.getAttribute(ATTRIBUTE) instanceof Caller caller ? caller : NOBODY;
  }

  /** Tells whether the caller may see all of a tablespace: every row, and its description. */
  public boolean mayRead(String tablespace) {
    return rank == Rank.ADMIN || rank == Rank.READER || tablespaces.contains(tablespace);
  }

  /** Tells whether the caller may query a tablespace, if only for some of its rows. */
  public boolean mayQuery(String tablespace) {
    return grant == null ? mayRead(tablespace) : grant.tablespace().equals(tablespace);
  }

  public boolean isAdmin() {
    return rank == Rank.ADMIN;
  }

  /** Stores this caller in the request, where {@link #of} finds it. */
  void attachTo(Request request) {
    request.setAttribute(ATTRIBUTE, this);
  }
}
