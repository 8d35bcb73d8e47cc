package io.splout.hadoop.input.jdbc;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.JdbcSpec;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.input.FileColumn;
import io.splout.schema.ColumnType;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A table or a query whose columns are known, and whose rows have not been read. */
public final class JdbcInput {
  final Session session;
  final Relation relation;
  private final String origin;
  private final List<ResultColumn> described;
  private final List<MappedColumn> all;
  private final List<MappedColumn> copied;

  private JdbcInput(JdbcSpec spec, TableSpec table, Session session, Database database)
      throws SQLException {
    this.session = session;
    String name = spec.table();
    origin = name == null ? "the query of " + table.name() : "the database's table " + name;
    relation =
        name == null
            ? Relation.ofQuery(Objects.requireNonNull(spec.query()))
            : database.table(TableName.parts(name, database.connection.getMetaData()));
    try {
      described = database.describe(relation);
    } catch (SQLException e) {
      throw session.failure(
          name == null ? "The 'query' must be one valid SELECT that only reads" : cannotRead(), e);
    }
    requireDistinctNames(described);
    all = database.map(relation, described, table.schema() == null);
    copied = needed(all, table.schema());
  }

  public static JdbcInput describe(JdbcSpec spec, TableSpec table, Configuration conf)
      throws IOException {
    Session session = new Session(spec.url(), spec.passwordVariable(), conf);
    return session.run(database -> new JdbcInput(spec, table, session, database));
  }

  /** Says what error messages call this input. */
  public String origin() {
    return origin;
  }

  public List<FileColumn> columns() {
    return all.stream().map(MappedColumn::column).toList();
  }

  /** Gives the columns that the table needs. No others leave the database. */
  public List<FileColumn> copiedColumns() {
    return copied.stream().map(MappedColumn::column).toList();
  }

  private static void requireDistinctNames(List<ResultColumn> columns) {
    Set<String> seen = new HashSet<>();
    for (ResultColumn column : columns) {
      // SQLite itself renames the second id to id:1.
      String name = column.name().replaceFirst(":\\d+$", "");
      if (seen.contains(SqlNames.fold(name)) || !seen.add(SqlNames.fold(column.name()))) {
        throw SploutException.badInput(
            "Two columns are called '%s'. Use a 'query' that renames one with AS.".formatted(name));
      }
    }
  }

  private static List<MappedColumn> needed(List<MappedColumn> all, @Nullable Schema declared) {
    if (declared == null) {
      return all;
    }
    List<MappedColumn> needed = new ArrayList<>();
    for (MappedColumn mapping : all) {
      int index = declared.indexOf(mapping.column().name());
      if (index >= 0) {
        // Text that is declared as bytes gives its own bytes. It is not taken for base64.
        boolean raw =
            mapping.form() == ValueForm.TEXT
                && declared.columns().get(index).type() == ColumnType.BYTES;
        needed.add(
            raw
                ? new MappedColumn(mapping.column(), ValueForm.BYTES, mapping.expression())
                : mapping);
      }
    }
    if (needed.isEmpty()) {
      throw SploutException.badInput(
          "It has none of the columns in the table's 'schema'. It has %s."
              .formatted(all.stream().map(mapping -> mapping.column().name()).toList()));
    }
    return needed;
  }

  void requireSameColumns(Database database) throws SQLException {
    if (!database.describe(relation).equals(described)) {
      throw SploutException.badInput(
          "The columns of %s changed after the build began. Build again.".formatted(origin));
    }
  }

  void copy(Database database, OutputStream file, Runnable onProgress) throws IOException {
    try (CopyWriter out = new CopyWriter(file, origin, onProgress)) {
      List<String> selected = new ArrayList<>();
      for (MappedColumn mapping : copied) {
        String name = "q." + database.quote(mapping.column().name());
        selected.add(mapping.expression().formatted(name));
      }
      database.copy(relation.select(String.join(", ", selected)), copied, out);
    } catch (SQLException e) {
      throw session.failure(cannotRead(), e);
    }
  }

  private String cannotRead() {
    return "Cannot read " + origin;
  }
}
