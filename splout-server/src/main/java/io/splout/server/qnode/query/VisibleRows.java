package io.splout.server.qnode.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.auth.Caller;
import io.splout.server.auth.CustomerGrant;
import io.splout.server.sql.bind.Restriction;
import io.splout.server.sql.bind.RowFilter;
import io.splout.server.sql.bind.TablespaceSchema;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What one caller sees of one version of a tablespace. Queries are compiled for this schema and
 * cached by it, so two callers share a statement only if they filter by the same columns.
 *
 * @param filterValues what a customer's filters compare with
 * @param hidesShards whether the caller must not learn which shards a query goes to. Their bounds
 *     are keys of other customers, which a caller who can ask for any key could search for.
 */
record VisibleRows(TablespaceSchema schema, List<Object> filterValues, boolean hidesShards) {
  /** Works out what callers see, and remembers it for the tokens that are in use. */
  static final class Finder {
    private static final int MAX_SCHEMAS = 1_000;
    private static final int MAX_TOKENS = 100_000;

    private record Filtered(TablespaceSchema whole, Map<String, RowFilter> filters) {}

    private record Found(TablespaceSchema whole, VisibleRows rows) {}

    private final Cache<Filtered, TablespaceSchema> schemas =
        Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_SCHEMAS).build();

    /** Weak keys are compared by identity, which costs the same however long the token is. */
    private final Cache<CustomerGrant, Found> byGrant =
        Caffeine.newBuilder().executor(Runnable::run).weakKeys().maximumSize(MAX_TOKENS).build();

    /**
     * @throws SploutException if a customer's token has expired, or does not fit the schema
     */
    VisibleRows find(Caller caller, TablespaceSchema whole) {
      CustomerGrant grant = caller.grant();
      if (grant == null) {
        return new VisibleRows(whole, List.of(), false);
      }
      if (!Instant.now().isBefore(grant.expires())) {
        throw new SploutException(
            ErrorCode.UNAUTHENTICATED, "The token has expired. Get a new one.");
      }
      Found found = byGrant.getIfPresent(grant);
      if (found == null || !found.whole.equals(whole)) {
        found = new Found(whole, restrict(grant, whole));
        byGrant.put(grant, found);
      }
      return found.rows;
    }

    private VisibleRows restrict(CustomerGrant grant, TablespaceSchema whole) {
      Restriction restriction = Restriction.of(grant.rows(), whole);
      TablespaceSchema schema =
          schemas.get(
              new Filtered(whole, restriction.filters()), key -> whole.restrictedTo(key.filters));
      return new VisibleRows(schema, restriction.values(), !restriction.namesEveryKey());
    }
  }
}
