package io.splout.hadoop.update;

import io.splout.error.Spelling;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.Statements;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.generate.plan.Index;
import io.splout.hadoop.generate.plan.ShardScript;
import io.splout.hadoop.generate.plan.StatementEffects;
import io.splout.hadoop.generate.plan.TableChange;
import io.splout.hadoop.generate.plan.TableColumns;
import io.splout.hadoop.generate.plan.TableInput;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.plan.TablespacePlanner;
import io.splout.hadoop.generate.plan.UpdatePlan;
import io.splout.hadoop.row.sort.SortColumn;
import io.splout.manifest.Manifest;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Checks that a tablespace can take some changes, and plans them, before any job starts. */
final class UpdatePlanner {
  private static final String REMEDY = " Run generate for a full build.";

  /** A plan, and the input of each of its changes. */
  record Planned(UpdatePlan plan, List<TableInput> inputs) {}

  private UpdatePlanner() {}

  static Planned plan(
      TablespaceSpec spec, Path folder, Manifest present, List<Change> changes, Configuration conf)
      throws IOException {
    TablespacePlan tablespace = planAsBuilt(spec, folder, present);
    List<TableChange> planned = new ArrayList<>();
    List<TablePlan> incoming = new ArrayList<>();
    List<TableInput> inputs = new ArrayList<>();
    for (Change change : changes) {
      int number = tableOf(change, tablespace);
      TablePlan table = tablespace.tables().get(number);
      if (table.replicated() && present.tables().get(number).file() == null) {
        throw change.refusal(
            "this table lies inside every shard, so all of them would change." + REMEDY);
      }
      List<String> by = matchingColumns(change, table);
      ChangeInput input =
          ChangeInput.open(change, spec.tables().get(number), table.schema(), by, conf);
      inputs.add(new TableInput(incoming.size(), input.source()));
      incoming.add(incomingTable(table, incoming.size(), input.schema(), by));
      planned.add(new TableChange(number, change.kind(), by));
    }
    // This table gets no rows. It gives the keys their types, even if a script makes all that come.
    tablespace.tables().stream()
        .filter(table -> !table.key().isEmpty())
        .findFirst()
        .ifPresent(
            keyed ->
                incoming.add(incomingTable(keyed, incoming.size(), keyed.schema(), List.of())));
    TablespacePlan asTables =
        new TablespacePlan(
            spec.name(),
            present.shards().size(),
            incoming,
            spec.maxBadRows(),
            StatementEffects.NONE);
    return new Planned(
        new UpdatePlan(folder.toString(), present.tables(), tablespace, planned, asTables), inputs);
  }

  /** Plans the descriptor with the stored schemas, so its own inputs need not exist any more. */
  private static TablespacePlan planAsBuilt(TablespaceSpec spec, Path folder, Manifest present)
      throws IOException {
    List<String> stored = present.tables().stream().map(Manifest.Table::name).toList();
    List<String> described = spec.tables().stream().map(TableSpec::name).toList();
    if (!stored.equals(described)) {
      throw SploutException.badInput(
          "The descriptor has the tables %s, but %s has %s.%s"
              .formatted(described, folder, stored, REMEDY));
    }
    List<TableColumns.Resolved> schemas = new ArrayList<>();
    for (TableSpec table : spec.tables()) {
      Schema schema = new Schema(present.tables().get(schemas.size()).columns());
      Schema declared = table.schema();
      if (declared != null && !declared.columns().equals(schema.columns())) {
        throw SploutException.badInput(
            "The schema of '%s' has changed from \"%s\" to \"%s\".%s"
                .formatted(table.name(), schema, declared, REMEDY));
      }
      schemas.add(new TableColumns.Resolved(schema, List.of()));
    }
    TablespacePlan plan = TablespacePlanner.planWithSchemas(spec, schemas);
    Optional<ShardScript.Step> deriving = plan.script().derivingStep();
    if (deriving.isPresent()) {
      throw SploutException.badInput(
          deriving.get().place()
              + " may derive rows from others, and an update would leave those out of date."
              + REMEDY);
    }
    if (!plan.definitionSha256().equals(present.definitionSha256())) {
      throw SploutException.badInput(
          "%s was built with other keys, indexes, search columns, statements or record processors than the descriptor has.%s"
              .formatted(folder, REMEDY));
    }
    return plan;
  }

  private static int tableOf(Change change, TablespacePlan tablespace) {
    List<String> names = tablespace.tables().stream().map(TablePlan::name).toList();
    int number = names.stream().map(SqlNames::fold).toList().indexOf(SqlNames.fold(change.table()));
    if (number < 0) {
      throw change.refusal(
          "the tablespace has only the tables %s.%s"
              .formatted(names, Spelling.didYouMean(change.table(), names)));
    }
    return number;
  }

  private static List<String> matchingColumns(Change change, TablePlan table) {
    if (change.kind() == TableChange.Kind.REPLACE) {
      return List.of();
    } else if (table.hooks().partitionScript() != null) {
      throw change.refusal(
          "a script partitions this table, so a matching row could lie in any shard. Use --replace.");
    } else if (change.by().isEmpty() && table.replicated()) {
      throw change.refusal(
          "a replicate-all table has no key. Name the columns that identify a row with --by, or use --replace.");
    }
    Schema schema = table.schema();
    Set<String> by = new LinkedHashSet<>();
    for (String name : change.by().isEmpty() ? table.key() : change.by()) {
      if (schema.indexOf(name) < 0) {
        throw change.refusal(
            "--by names '%s', which is not a column.%s"
                .formatted(name, Spelling.didYouMean(name, schema.names())));
      }
      by.add(schema.columns().get(schema.indexOf(name)).name());
    }
    if (!by.containsAll(table.key())) {
      throw change.refusal(
          "--by must include the partition key (%s), which tells a row's shard."
              .formatted(String.join(", ", table.key())));
    }
    return List.copyOf(by);
  }

  /** Plans a change's rows as a table that is routed as its target is, and indexed for matching. */
  private static TablePlan incomingTable(
      TablePlan target, int position, Schema schema, List<String> by) {
    List<SortColumn> indexed =
        Stream.concat(target.key().stream(), by.stream())
            .distinct()
            .map(SortColumn::ascending)
            .toList();
    return new TablePlan(
        "%s, change %d".formatted(target.name(), position + 1),
        schema,
        target.key(),
        target.order().stream().filter(column -> schema.indexOf(column.name()) >= 0).toList(),
        by.isEmpty() ? List.of() : List.of(new Index(indexed, indexed.size())),
        List.of(),
        Statements.NONE,
        target.hooks(),
        0,
        List.of());
  }
}
