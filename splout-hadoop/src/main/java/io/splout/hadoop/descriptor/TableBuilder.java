package io.splout.hadoop.descriptor;

import io.splout.hadoop.hook.Hooks;
import io.splout.hadoop.hook.PackedProcessor;
import io.splout.hadoop.hook.RecordProcessor;
import io.splout.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a table in a descriptor's terms. A method that takes several values adds them to those
 * of earlier calls.
 */
public final class TableBuilder {
  private final String name;
  private final List<String> partitionFields = new ArrayList<>();
  private final List<List<String>> indexes = new ArrayList<>();
  private final List<String> order = new ArrayList<>();
  private final List<String> search = new ArrayList<>();
  private final List<String> initial = new ArrayList<>();
  private final List<String> preInsert = new ArrayList<>();
  private final List<String> postInsert = new ArrayList<>();
  private final List<String> last = new ArrayList<>();
  private final List<InputSpec> inputs = new ArrayList<>();
  private @Nullable Schema schema;
  private @Nullable String script;
  private @Nullable PackedProcessor processor;
  private long minRows;
  private @Nullable Double maxShrink;

  public TableBuilder(String name) {
    this.name = name;
  }

  /** Such as {@code "id:int, name:string"}. Inputs that describe themselves need none. */
  public TableBuilder schema(String columns) {
    return schema(Schema.parse(columns));
  }

  public TableBuilder schema(Schema columns) {
    schema = columns;
    return this;
  }

  public TableBuilder inputs(InputSpec... more) {
    Collections.addAll(inputs, more);
    return this;
  }

  /** The key's columns: {@code "a", "b"} or {@code "a,b"}. */
  public TableBuilder partitionBy(String... fields) {
    partitionFields.addAll(terms(fields));
    return this;
  }

  /** Takes the key from a script that defines {@code function partition(record)}. */
  public TableBuilder partitionByJavaScript(String source) {
    script = source;
    return this;
  }

  /** Each argument is one index, such as {@code "a"} or {@code "b, c desc"}. */
  public TableBuilder indexes(String... more) {
    Arrays.stream(more).forEach(index -> indexes.add(terms(index)));
    return this;
  }

  /** The order of rows within a key, such as {@code "a:asc, b:desc"}. */
  public TableBuilder insertionOrderBy(String... columns) {
    order.addAll(terms(columns));
    return this;
  }

  /** The text columns that {@code MATCH} can search, through the table {@code <name>_search}. */
  public TableBuilder search(String... columns) {
    search.addAll(terms(columns));
    return this;
  }

  /** With fewer rows the build fails, and replaces nothing. */
  public TableBuilder minRows(long least) {
    minRows = least;
    return this;
  }

  /** Sets the share of its rows, from 0 to 1, that a deploy may take away without being forced. */
  public TableBuilder maxShrink(double share) {
    maxShrink = share;
    return this;
  }

  /** Run before the tables are created. */
  public TableBuilder initialStatements(String... sql) {
    Collections.addAll(initial, sql);
    return this;
  }

  /** Run before any row is inserted. */
  public TableBuilder preInsertStatements(String... sql) {
    Collections.addAll(preInsert, sql);
    return this;
  }

  /** Run after all rows of all tables, before the indexes. */
  public TableBuilder postInsertStatements(String... sql) {
    Collections.addAll(postInsert, sql);
    return this;
  }

  /** Run after the indexes. */
  public TableBuilder finalStatements(String... sql) {
    Collections.addAll(last, sql);
    return this;
  }

  /** Copies the processor as it is now: later changes to it have no effect. */
  public TableBuilder recordProcessor(RecordProcessor configured) {
    processor = PackedProcessor.of(configured);
    return this;
  }

  public TableSpec build() {
    return new TableSpec(
        name,
        schema,
        partitionFields,
        indexes,
        order,
        search,
        new Statements(initial, preInsert, postInsert, last),
        inputs,
        new Hooks(processor, script),
        minRows,
        maxShrink);
  }

  private static List<String> terms(String... lists) {
    return Arrays.stream(lists)
        .flatMap(list -> Arrays.stream(list.split(",", -1)))
        .map(String::strip)
        .toList();
  }
}
