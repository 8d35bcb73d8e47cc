package io.splout.hadoop.descriptor;

import io.splout.error.SploutException;
import io.splout.hadoop.hook.Hooks;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as its user describes it. Column names are checked later, when the schema is known.
 *
 * @param schema null if the inputs describe themselves
 * @param partitionFields empty for a table that every shard holds whole, or that a script
 *     partitions
 * @param indexes each a list of terms such as {@code "a"} or {@code "c desc"}
 * @param insertionOrderBy terms such as {@code "a:asc"}
 * @param search the columns to index for text search
 * @param minRows fewer rows than this fail the build
 * @param maxShrink the share of its rows that a deploy may take away, or null for the default
 */
public record TableSpec(
    String name,
    @Nullable Schema schema,
    List<String> partitionFields,
    List<List<String>> indexes,
    List<String> insertionOrderBy,
    List<String> search,
    Statements statements,
    List<InputSpec> inputs,
    Hooks hooks,
    long minRows,
    @Nullable Double maxShrink) {
  public TableSpec {
    partitionFields = List.copyOf(partitionFields);
    indexes = indexes.stream().map(List::copyOf).toList();
    insertionOrderBy = List.copyOf(insertionOrderBy);
    search = List.copyOf(search);
    inputs = List.copyOf(inputs);
    if (name.isBlank() || SqlNames.fold(name).startsWith("sqlite_")) {
      throw SploutException.badInput("A table's name cannot be blank or begin with 'sqlite_'.");
    }
    if (hooks.partitionScript() != null && !partitionFields.isEmpty()) {
      throw SploutException.badInput(
          "The table '%s' has both 'partitionFields' and 'partitionByJavaScript'. Keep one."
              .formatted(name));
    }
    if (minRows < 0) {
      throw SploutException.badInput("'minRows' cannot be negative.");
    }
    if (maxShrink != null && !(maxShrink >= 0 && maxShrink <= 1)) {
      throw SploutException.badInput(
          "'maxShrink' is a share from 0 to 1, such as 0.5 for half of the rows.");
    }
    if (inputs.isEmpty()) {
      throw SploutException.badInput("The table '%s' needs 'tableInputs'.".formatted(name));
    }
    if (schema != null) {
      for (InputSpec input : inputs) {
        ColumnFormats.check(input.textSpec().columnFormats(), schema);
      }
    }
  }

  public boolean replicated() {
    return partitionFields.isEmpty() && hooks.partitionScript() == null;
  }
}
