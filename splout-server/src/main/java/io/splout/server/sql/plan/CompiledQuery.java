package io.splout.server.sql.plan;

import io.splout.key.PartitionMap;
import io.splout.server.sql.bind.Binder;
import io.splout.server.sql.bind.BoundQuery;
import io.splout.server.sql.bind.Dialect;
import io.splout.server.sql.bind.RestrictedReads;
import io.splout.server.sql.bind.ResultType;
import io.splout.server.sql.bind.Slots;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.syntax.Parameters;
import io.splout.server.sql.syntax.Placeholders;
import io.splout.server.sql.syntax.Printer;
import io.splout.server.sql.syntax.QueryText;
import io.splout.server.sql.syntax.ReadOnlyCheck;
import io.splout.server.sql.syntax.ReadOnlySql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query that has been parsed, bound, planned and printed for one schema. It is immutable, and
 * serves every query of the same shape whose {@linkplain #serves fixed literals} are the same.
 */
public final class CompiledQuery {
  private static final int BYTES_OF_A_NODE = 100;
  private static final String NO_SUCH_COLUMN = "no such column: ";

  private final QueryText text;

  private final int[] fixedLiterals;
  private final Set<Integer> liftedLiterals;
  private final Placeholders placeholders;
  private final Slots slots;
  private final Step whole;
  private final ResultTypes types;
  private final Map<String, String> suggestions;
  private final long heapBytes;

  /** Null if the plan is the same whatever the values are. */
  private final @Nullable ShardPlanner planner;

  private final Plan fixedPlan;

  /**
   * @param growth how much work it may take, up to {@link WorkLimit#MAX_GROWTH}
   * @param maxRows the most rows that a result may have
   * @throws SploutException if the SQL has a mistake, or does more than read
   */
  public CompiledQuery(
      QueryText text, TablespaceSchema schema, Dialect dialect, int growth, int maxRows) {
    ReadOnlyCheck.require(text);
    if (schema.isRestricted()) {
      RestrictedReads.requireRowsOnly(text);
    }
    this.text = text;
    BoundQuery bound =
        ReadOnlyCheck.isPragma(text) ? null : Binder.bind(text, schema, dialect, growth);
    if (bound == null) {
      liftedLiterals = Set.of();
      placeholders = new Placeholders();
      slots = new Slots();
      whole = new Step(ReadOnlySql.of(text.sql()), List.of());
      suggestions = Map.of();
    } else {
      liftedLiterals = bound.liftedTokens();
      placeholders = bound.placeholders();
      slots = bound.slots();
      whole = Step.of(bound.prefix(), Printer.print(bound.relation().select()));
      suggestions = bound.suggestions();
    }
    types =
        bound != null && bound.prefix().isEmpty()
            ? new ResultTypes(bound.relation())
            : new ResultTypes();
    fixedLiterals =
        IntStream.range(0, text.tokens().size())
            .filter(token -> text.isBindable(token) && !liftedLiterals.contains(token))
            .toArray();
    heapBytes =
        text.heapBytes()
            + 8L * whole.sql().text().length()
            + (bound == null ? 0 : (long) BYTES_OF_A_NODE * bound.size());

    ShardPlanner planned = null;
    Plan fixed = new Plan.AnyShard();
    try {
      if (bound == null) {
        PlanRequirements.requireOneSchema(schema);
      } else {
        planned = new ShardPlanner(bound, schema, maxRows);
      }
    } catch (Unprovable e) {
      fixed = e.refusal();
    }
    planner = planned;
    fixedPlan = fixed;
  }

  /** Tells whether a query of the same shape differs only in literals that are bound as values. */
  public boolean serves(QueryText other) {
    for (int token : fixedLiterals) {
      if (!text.agreesAt(token, other)) {
        return false;
      }
    }
    return true;
  }

  /** For a query of the same shape, returns a text that all queries which it serves have. */
  public String variantOf(QueryText other) {
    return other.blanked(liftedLiterals::contains);
  }

  /**
   * Returns the values of the query's slots for one run.
   *
   * @param served a query that this one {@linkplain #serves serves}
   * @param filterValues those of a customer's token, or none
   * @throws SploutException if the parameters do not fit the query
   */
  public List<@Nullable Object> slotValues(
      QueryText served, Parameters parameters, List<Object> filterValues) {
    return slots.fill(served, placeholders.match(parameters), filterValues);
  }

  /** Returns the values of the slots of a query whose schema is not restricted. */
  public List<@Nullable Object> slotValues(QueryText served, Parameters parameters) {
    return slotValues(served, parameters, List.of());
  }

  /** Returns the statement with which one shard answers the whole query. */
  public Step whole() {
    return whole;
  }

  public Plan plan(List<@Nullable Object> slotValues, PartitionMap map) {
    return planner == null ? fixedPlan : planner.plan(slotValues, map);
  }

  /** Returns the plan for values that need several shards, which may be a refusal. */
  public Plan planAcrossShards() {
    return planner == null ? fixedPlan : planner.acrossShards();
  }

  /** Returns the shards whose rows the query provably asks for, which may be none. */
  public Set<Integer> shardsAskedFor(List<@Nullable Object> slotValues, PartitionMap map) {
    Set<Integer> shards = new TreeSet<>();
    if (planner != null) {
      planner.addShardsOfKeys(slotValues, map, shards);
    }
    return shards;
  }

  /** Returns one type for each of the result columns that SQLite has named. */
  public List<ResultType> types(List<String> names) {
    return types.of(names);
  }

  /** Adds the nearest column to SQLite's message about a column that it does not know. */
  public String explain(String message) {
    String suggestion =
        message.startsWith(NO_SUCH_COLUMN)
            ? suggestions.getOrDefault(message.substring(NO_SUCH_COLUMN.length()), "")
            : "";
    return suggestion.isEmpty() ? message : message + "." + suggestion;
  }

  /** Returns about how much heap it holds. */
  public long heapBytes() {
    return heapBytes;
  }
}
