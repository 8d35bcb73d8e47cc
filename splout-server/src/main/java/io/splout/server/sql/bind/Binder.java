package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Parser;
import io.splout.server.sql.syntax.QueryText;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SqlError;
import io.splout.server.sql.syntax.Statement;
import io.splout.server.sql.syntax.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a statement's names as SQLite does, clause by clause. Like SQLite, it binds a common
 * table expression or a view again at each of its uses.
 */
public final class Binder {
  /** With more literals than this, a query's shape is unlikely to come again. */
  private static final int MAX_LIFTED_LITERALS = 1000;

  /** SQLite has the same limit on one FROM clause, and joins at most 64 of the tables. */
  private static final int MAX_SOURCES = 200;

  static final String MAIN = "main";

  /** What one SELECT or VALUES costs against the {@link WorkLimit}, counted in expressions. */
  private static final int WORK_OF_A_BLOCK = 10;

  /** A subquery takes more stack than an operator, so it counts as this many levels of depth. */
  private static final int LEVELS_OF_A_QUERY = 5;

  /** Who reads the names of a query's result columns. SQLite names them differently for each. */
  enum Naming {
    CALLER,
    OUTER_QUERY,
    NOBODY
  }

  private final TablespaceSchema schema;
  private final WorkLimit work;
  private final ExpressionBinder expressions;
  private final ResultColumnBinder resultColumns;
  private final SortTermBinder sortTerms;
  private final FilteredTables filteredTables;
  private final RestrictedReads restrictedReads;
  private int unnamedSubqueries;
  private boolean hasOpenSource;

  private Binder(
      TablespaceSchema schema,
      Dialect dialect,
      Set<Integer> lifted,
      WorkLimit work,
      boolean fenced) {
    this.schema = schema;
    this.work = work;
    expressions =
        new ExpressionBinder(
            dialect,
            lifted,
            work,
            (select, scope) -> relation(select, scope, scope.ctes(), Naming.NOBODY, null));
    resultColumns = new ResultColumnBinder(expressions, work);
    sortTerms = new SortTermBinder(expressions, work);
    filteredTables = new FilteredTables(schema, expressions, resultColumns, fenced);
    restrictedReads = new RestrictedReads(schema);
  }

  /**
   * Parses and binds a SELECT.
   *
   * @param growth how much work it may take, up to {@link WorkLimit#MAX_GROWTH}
   * @throws SqlError if the SQL has a mistake
   */
  public static BoundQuery bind(
      QueryText text, TablespaceSchema schema, Dialect dialect, int growth) {
    Statement statement = Parser.parse(text.tokens());
    Set<Integer> lifted =
        statement.comparedLiterals().stream()
            .filter(token -> token >= 0 && text.isBindable(token))
            .collect(Collectors.toUnmodifiableSet());
    if (lifted.size() > MAX_LIFTED_LITERALS) {
      lifted = Set.of();
    }
    WorkLimit work = new WorkLimit(text.tokens().size(), growth);
    Binder binder = new Binder(schema, dialect, lifted, work, false);
    Relation relation = binder.relation(statement.select(), null, null, Naming.CALLER, null);
    if (binder.filteredTables.isUsed() && !LeakProof.holdsFor(relation)) {
      work = new WorkLimit(text.tokens().size(), growth);
      binder = new Binder(schema, dialect, lifted, work, true);
      relation = binder.relation(statement.select(), null, null, Naming.CALLER, null);
    }
    if (schema.isRestricted()) {
      binder.restrictedReads.requireAllResolved(relation.select());
    }
    return new BoundQuery(
        statement.prefix(),
        relation,
        statement.placeholders(),
        binder.expressions.slots,
        lifted,
        Map.copyOf(binder.expressions.suggestions),
        work.spent());
  }

  /**
   * Binds the body of a view by itself. Returns null if it reads a source with unknown columns,
   * since its names might then mean something else inside another query.
   */
  static @Nullable Relation bindView(Select body, int tokens, TablespaceSchema schema) {
    WorkLimit work = new WorkLimit(tokens, WorkLimit.MAX_GROWTH);
    Binder binder = new Binder(schema, Dialect.SQLITE, Set.of(), work, false);
    Relation rows = binder.view(body);
    return binder.hasOpenSource ? null : rows;
  }

  /** A view sees neither the columns nor the common table expressions of the query that uses it. */
  private Relation view(Select body) {
    boolean wasInView = expressions.inView;
    expressions.inView = true;
    try {
      return relation(body, null, null, Naming.OUTER_QUERY, null);
    } finally {
      expressions.inView = wasInView;
    }
  }

  /**
   * @param cte the common table expression whose body this is, if any
   */
  private Relation relation(
      Select select,
      @Nullable Scope outer,
      @Nullable CteScope outerCtes,
      Naming naming,
      CteScope.@Nullable Definition cte) {
    work.descend(LEVELS_OF_A_QUERY);
    work.spend(select.with().size());
    CteScope ctes = new CteScope(select.with(), outerCtes);
    List<Block> blocks = new ArrayList<>();
    if (cte != null) {
      cte.blocksSoFar = blocks;
    }
    for (Select.Core core : select.cores()) {
      Scope scope = new Scope(new Block(core), true, outer, ctes);
      block(scope, blocks.isEmpty() ? namingOf(select, naming) : Naming.NOBODY);
      blocks.add(scope.block());
    }
    List<Select.Core> cores = blocks.stream().map(Block::core).toList();
    Relation unsorted =
        new Relation(
            new Select(List.of(), cores, select.operators(), List.of(), null, null),
            blocks,
            cte != null && cte.assumedTypes != null);
    long outputs = blocks.stream().mapToLong(block -> block.outputs.size()).sum();
    work.spendOnSearch(select.orderBy().size() * outputs);
    Relation sorted = sortTerms.orderBy(unsorted, select.orderBy(), outer, ctes);
    sorted.select().orderBy().forEach(term -> work.copyIfAlias(term.expression()));

    Scope noColumns = new Scope(new Block(cores.get(0)), false, null, ctes);
    Expr limit = expressions.bindOptional(select.limit(), noColumns);
    Expr offset = expressions.bindOptional(select.offset(), noColumns);
    sorted.first().expressions.addAll(noColumns.block().expressions);

    List<Select.Cte> with = ctes.bound();
    with.addAll(sorted.select().with());
    work.descend(-LEVELS_OF_A_QUERY);
    return new Relation(
        sorted.select().withLimit(limit, offset).withCtes(with),
        sorted.blocks(),
        sorted.isRecursive());
  }

  /** SQLite makes a subquery of a compound that removes duplicates and sorts with a COLLATE. */
  private static Naming namingOf(Select select, Naming naming) {
    boolean becomesSubquery =
        naming == Naming.CALLER
            && !select.isJoinedOnlyBy(Select.SetOperator.UNION_ALL)
            && select.orderBy().stream()
                .anyMatch(term -> term.expression().contains(Expr.Collate.class::isInstance));
    return becomesSubquery ? Naming.OUTER_QUERY : naming;
  }

  private void block(Scope scope, Naming naming) {
    work.spend(WORK_OF_A_BLOCK);
    Block block = scope.block();
    Scope withoutAliases = new Scope(block, false, scope.outer(), scope.ctes());
    if (block.core instanceof Select.Values values) {
      block.core = resultColumns.bind(values, withoutAliases);
      return;
    }
    Select.Query query = (Select.Query) block.core;
    List<Join> tables = addSources(query.from(), scope);
    List<ResultColumn> columns = resultColumns.bind(query.columns(), withoutAliases, naming);
    List<Join> from = bindConditions(tables, scope);
    Expr where = expressions.bindOptional(query.where(), scope);
    List<Expr> groupBy = Expr.mapAll(query.groupBy(), term -> sortTerms.groupBy(term, scope));
    groupBy.forEach(work::copyIfAlias);
    Expr having = expressions.bindOptional(query.having(), scope);
    List<Select.NamedWindow> windows = new ArrayList<>();
    for (Select.NamedWindow window : query.windows()) {
      Window.Definition bound = window.definition().map(e -> expressions.bindClause(e, scope));
      windows.add(new Select.NamedWindow(window.name(), expressions.timeOrder.apply(bound)));
    }
    block.core = new Select.Query(query.distinct(), columns, from, where, groupBy, having, windows);
  }

  /** Adds a source to the block for each table, and returns the joins with subqueries bound. */
  private List<Join> addSources(List<Join> joins, Scope scope) {
    List<Source> sources = scope.block().sources;
    int first = sources.size();
    List<Join> bound = new ArrayList<>();
    for (Join join : joins) {
      int own = sources.size();
      if (own >= MAX_SOURCES) {
        throw new SqlError(
            -1, "A FROM clause has more than " + MAX_SOURCES + " tables", "Join at most 64.");
      }
      bound.add(join.with(addSources(join.table(), join.type(), scope), join.on()));
      List<Source> added = sources.subList(own, sources.size());
      added.forEach(source -> work.spend(source.fields().size()));
      hasOpenSource |= added.stream().anyMatch(source -> source.open);
      SharedColumns.find(join, sources.subList(first, own), added, work);
      if (join.type().keepsRightRows()) {
        boolean full = join.type() == Join.Type.FULL;
        added.forEach(s -> s.shared().forEach((right, left) -> left.mergeWith(right, full)));
      }
    }
    return bound;
  }

  private Join.Table addSources(Join.Table table, Join.Type type, Scope scope) {
    List<Source> sources = scope.block().sources;
    if (table instanceof Join.Nested nested) {
      int first = sources.size();
      scope.block().hasNestedJoin = true;
      Join.Table bound = new Join.Nested(addSources(nested.joins(), scope), nested.alias());
      Identifier alias = nested.alias();
      if (alias != null) {
        sources.subList(first, sources.size()).forEach(s -> s.qualifiers.add(alias.folded()));
      }
      return bound;
    }
    if (table instanceof Join.Derived derived) {
      // Every source gets a name, so that a rewrite can refer to any of its columns.
      Identifier alias =
          Objects.requireNonNullElseGet(
              derived.alias(), () -> Identifier.of(Source.GENERATED_NAME + ++unnamedSubqueries));
      Relation rows =
          relation(derived.select(), scope.outer(), scope.ctes(), Naming.OUTER_QUERY, null);
      sources.add(Sources.derived(rows, List.of(), alias.text(), type));
      return new Join.Derived(rows.select(), alias);
    }
    return addSource((Join.Named) table, type, scope);
  }

  private Join.Table addSource(Join.Named named, Join.Type type, Scope scope) {
    List<Source> sources = scope.block().sources;
    Identifier alias = Objects.requireNonNullElse(named.alias(), named.name());
    restrictedReads.noteResolved(named);
    CteScope.Definition cte = named.schema() == null ? scope.ctes().find(named.name()) : null;
    if (cte != null) {
      sources.add(expand(cte, scope.outer(), alias.text(), type));
      return named;
    }
    Select body = mayBeView(named) ? schema.view(named.name()) : null;
    RowFilter filter = named.arguments() == null ? schema.filterOf(named.name()) : null;
    Relation rows = null;
    if (filter != null) {
      rows = filteredTables.rowsOf(named, alias, filter, scope);
    } else if (body != null) {
      rows = view(body);
    }
    if (rows != null) {
      Source inlined = Sources.derived(rows, List.of(), alias.text(), type);
      inlined.isInlined = true;
      inlined.isFiltered = filter != null;
      sources.add(inlined);
      return new Join.Derived(rows.select(), alias);
    }
    Source source = Sources.named(schema, named.name(), alias.text(), type);
    if (schema.isRestricted()) {
      restrictedReads.requireWhole(named, source);
    }
    sources.add(source);
    if (!expressions.inView) {
      return named;
    }
    // Without its schema, a view's table could be mistaken for a WITH table of the outer query.
    return named.inMainSchema();
  }

  /** SQLite refuses a view with arguments, with an index or in another schema. */
  private static boolean mayBeView(Join.Named named) {
    return named.arguments() == null
        && named.index() == null
        && (named.schema() == null || named.schema().folded().equals(MAIN));
  }

  private Source expand(
      CteScope.Definition cte, @Nullable Scope outer, String alias, Join.Type type) {
    if (cte.blocksSoFar != null) {
      return recursion(cte, cte.blocksSoFar, alias, type);
    }
    Relation body;
    do {
      body = relation(cte.cte.body(), outer, cte.scope, Naming.OUTER_QUERY, cte);
    } while (widenAssumedTypes(cte, body));
    cte.blocksSoFar = null;
    cte.assumedTypes = null;
    cte.bound = body.select();
    return Sources.derived(body, cte.cte.columns(), alias, type);
  }

  private static Source recursion(
      CteScope.Definition cte, List<Block> blocksSoFar, String alias, Join.Type type) {
    Identifier name = cte.cte.name();
    if (blocksSoFar.isEmpty()) {
      throw new SqlError(
          name.position(),
          "circular reference: " + name.text(),
          "To read a table of the same name, write main." + name.text() + ".");
    }
    Block first = blocksSoFar.get(0);
    if (cte.assumedTypes == null) {
      cte.assumedTypes = first.outputs.stream().map(Output::type).toList();
    }
    return Sources.recursion(first, cte.cte.columns(), cte.assumedTypes, alias, type);
  }

  /**
   * A recursive query is first bound as if all its rows had the types of its first part. This tells
   * whether its later parts give other types, so that it must be bound again with the wider ones.
   */
  private static boolean widenAssumedTypes(CteScope.Definition cte, Relation body) {
    List<ValueType> assumed = cte.assumedTypes;
    if (assumed == null) {
      return false;
    }
    List<ValueType> wider = new ArrayList<>();
    for (int i = 0; i < assumed.size(); i++) {
      wider.add(assumed.get(i).or(body.type(i)));
    }
    cte.assumedTypes = wider;
    return !wider.equals(assumed);
  }

  /** Binds each ON and the arguments of table-valued functions, which may use any of the tables. */
  private List<Join> bindConditions(List<Join> joins, Scope scope) {
    List<Join> bound = new ArrayList<>();
    for (Join join : joins) {
      Join.Table table = join.table();
      if (table instanceof Join.Nested nested) {
        table = new Join.Nested(bindConditions(nested.joins(), scope), nested.alias());
      } else if (table instanceof Join.Named named && named.arguments() != null) {
        table =
            named.withArguments(
                Expr.mapAll(named.arguments(), value -> expressions.bindClause(value, scope)));
      }
      bound.add(join.with(table, expressions.bindOptional(join.on(), scope)));
    }
    return bound;
  }
}
