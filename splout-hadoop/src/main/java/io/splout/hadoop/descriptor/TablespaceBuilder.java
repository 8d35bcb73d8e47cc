package io.splout.hadoop.descriptor;

import io.splout.error.SploutException;
import io.splout.manifest.Manifest;
import io.splout.manifest.TablespaceLayout;
import java.util.ArrayList;
import java.util.List;

/** Describes a tablespace in a descriptor's terms. */
public final class TablespaceBuilder {
  private final String name;
  private final int partitions;
  private final List<TableSpec> tables = new ArrayList<>();
  private final List<Manifest.Check> checks = new ArrayList<>();
  private int maxBadRows;

  public TablespaceBuilder(String name, int partitions) {
    this.name = name;
    this.partitions = partitions;
  }

  /** Adds a table whose rows go to the shard of their key. */
  public TablespaceBuilder partitioned(TableSpec table) {
    if (table.replicated()) {
      throw SploutException.badInput(
          "The partitioned table '%s' needs 'partitionFields' or 'partitionByJavaScript'."
              .formatted(table.name()));
    }
    tables.add(table);
    return this;
  }

  /** Adds a table that a query on any shard sees whole. */
  public TablespaceBuilder replicated(TableSpec table) {
    if (!table.replicated()) {
      throw SploutException.badInput(
          "The replicate-all table '%s' cannot have 'partitionFields' or 'partitionByJavaScript'. Remove that, or move the table to 'partitionedTables'."
              .formatted(table.name()));
    }
    tables.add(table);
    return this;
  }

  /** How many rows may fail to fit their schema before the build does. The default is none. */
  public TablespaceBuilder maxBadRows(int rows) {
    maxBadRows = rows;
    return this;
  }

  /** Adds a query that must give one true value before a version goes live. */
  public TablespaceBuilder check(String checkName, String sql) {
    checks.add(new Manifest.Check(checkName, sql));
    return this;
  }

  /** Only confirms the choice of SQLite, under the name that Splout 0.3 gave it. */
  public TablespaceBuilder engine(String engine) {
    if (!engine.equals(TablespaceLayout.ENGINE)) {
      throw SploutException.badInput("the only engine is SQLite. Leave 'engine' out.");
    }
    return this;
  }

  public TablespaceSpec build() {
    return new TablespaceSpec(name, partitions, tables, maxBadRows, checks);
  }
}
