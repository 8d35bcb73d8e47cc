package io.splout.hadoop.input.jdbc;

import io.splout.hadoop.input.FileColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Lists the tables of a database. */
public final class JdbcCatalog {
  /**
   * A table of a database.
   *
   * @param reference what a descriptor gives as its {@code table}
   */
  public record Table(
      String name, String reference, List<FileColumn> columns, long estimatedBytes) {}

  private JdbcCatalog() {}

  /**
   * Gives the user's ordinary tables in the default schema. Views, system tables, partitions and
   * the tables that belong to an extension or a search index are left out.
   */
  public static List<Table> tables(String url, String passwordVariable, Configuration conf) {
    try {
      return new Session(url, passwordVariable, conf).run(JdbcCatalog::tables);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Table> tables(Database database) throws SQLException {
    List<Table> tables = new ArrayList<>();
    for (Map.Entry<String, Long> size : database.tableSizes().entrySet()) {
      String name = size.getKey();
      Relation table = database.table(List.of(name));
      List<MappedColumn> columns = database.map(table, database.describe(table), true);
      tables.add(
          new Table(
              name,
              TableName.reference(name, database.connection.getMetaData()),
              columns.stream().map(MappedColumn::column).toList(),
              size.getValue()));
    }
    return tables;
  }
}
