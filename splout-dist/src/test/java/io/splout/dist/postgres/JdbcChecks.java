package io.splout.dist.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** pgjdbc, through HikariCP's pool. */
abstract class JdbcChecks {
  private static final long FULL_ID = 9_007_199_254_740_993L;
  private static final Map<String, Object> FULL_ROW =
      Map.of(
          "id",
          FULL_ID,
          "item",
          "Café 'crème' 😀",
          "price",
          12.5,
          "weight",
          0.25,
          "paid",
          true,
          "photo",
          new byte[] {0, -1, 16},
          "day",
          LocalDate.parse("2026-01-31"),
          "packed",
          LocalDateTime.parse("2026-01-31T09:30:00.5"),
          "sent",
          OffsetDateTime.parse("2026-01-31T08:30:00.123456Z"));

  /** pgjdbc turns to a named statement and binary values after five executions. */
  private static final int EXECUTIONS = 10;

  private final HikariDataSource pool = new HikariDataSource();
  private Connection connection;

  JdbcChecks(ShopServer server) {
    pool.setJdbcUrl(server.jdbcUrl());
    pool.setUsername("app");
    pool.setPassword(ShopServer.TOKEN);
    pool.setMaximumPoolSize(2);
    pool.setReadOnly(true);
  }

  @BeforeEach
  void connect() throws SQLException {
    connection = pool.getConnection();
  }

  @AfterEach
  void disconnect() throws SQLException {
    try (pool) {
      connection.close();
    }
  }

  @Test
  void readsEveryTypeAsTextAndInBinary() throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("SELECT * FROM orders WHERE client = ? ORDER BY id DESC")) {
      query.setInt(1, 7);
      for (int i = 0; i < EXECUTIONS; i++) {
        try (ResultSet rows = query.executeQuery()) {
          assertThat(rows.next()).isTrue();
          for (Map.Entry<String, Object> column : FULL_ROW.entrySet()) {
            Object expected = column.getValue();
            Object actual =
                expected instanceof Temporal
                    ? rows.getObject(column.getKey(), expected.getClass())
                    : rows.getObject(column.getKey());
            assertThat(actual).as(column.getKey()).isEqualTo(expected);
          }
          assertThat(rows.getString("extra")).isEqualTo("{\"tags\":[\"a\",1]}");
          assertThat(rows.next()).isTrue();
          for (int column = 3; column <= 11; column++) {
            assertThat(rows.getObject(column)).isNull();
          }
          assertThat(rows.next()).isFalse();
        }
      }
    }
  }

  @Test
  void bindsEveryType() throws SQLException {
    for (Map.Entry<String, Object> column : FULL_ROW.entrySet()) {
      try (PreparedStatement query =
          connection.prepareStatement("SELECT id FROM orders WHERE " + column.getKey() + " = ?")) {
        query.setObject(1, column.getValue());
        for (int i = 0; i < EXECUTIONS; i++) {
          assertThat(rows(query.executeQuery(), "id"))
              .as(column.getKey())
              .containsExactly(Long.toString(FULL_ID));
        }
      }
    }
  }

  @Test
  void describesAStatementBeforeItRuns() throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("SELECT n FROM totals WHERE client = ?")) {
      assertThat(query.getParameterMetaData().getParameterTypeName(1)).isEqualTo("int8");
      assertThat(query.getMetaData().getColumnTypeName(1)).isEqualTo("int8");
    }
  }

  @Test
  void fetchesInBatchesWhileAnotherQueryRuns() throws SQLException {
    connection.setAutoCommit(false);
    try (Statement all = connection.createStatement();
        Statement other = connection.createStatement()) {
      all.setFetchSize(70);
      ResultSet ids = all.executeQuery("SELECT id FROM orders WHERE client >= 100 ORDER BY id");
      String join = "SELECT name, n FROM totals JOIN clients USING (client) ORDER BY n";
      assertThat(rows(other.executeQuery(join), "name", "n")).containsExactly("Ada 2", "Grace 10");
      assertThat(rows(ids, "id"))
          .isEqualTo(IntStream.rangeClosed(1, 300).mapToObj(Integer::toString).toList());
    }
    connection.commit();
  }

  @Test
  void refusesAWriteAndStaysUsable() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(() -> statement.executeUpdate("DELETE FROM orders"))
          .extracting(SQLException::getSQLState)
          .isEqualTo("25006");
      assertThat(rows(statement.executeQuery("SELECT count(*) FROM orders"), "count"))
          .containsExactly("302");
    }
  }

  @Test
  void metaDataListsTablesAndColumns() throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();
    assertThat(rows(meta.getCatalogs(), "TABLE_CAT")).containsExactly("retail_example", "shop");
    assertThat(rows(meta.getSchemas(), "TABLE_SCHEM"))
        .containsExactly("information_schema", "pg_catalog", "public");
    String[] types = {"TABLE", "VIEW"};
    assertThat(rows(meta.getTables(null, null, "%", types), "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("clients TABLE", "orders TABLE", "totals VIEW");
    assertThat(rows(meta.getColumns(null, "public", "orders", "%"), "COLUMN_NAME", "TYPE_NAME"))
        .containsExactly(
            "id int8",
            "client int8",
            "item text",
            "price float8",
            "weight float8",
            "paid bool",
            "photo bytea",
            "day date",
            "packed timestamp",
            "sent timestamptz",
            "extra json");
  }

  @Test
  void metaDataListsIndexes() throws SQLException {
    ResultSet indexes =
        connection.getMetaData().getIndexInfo(null, "public", "orders", false, true);
    assertThat(rows(indexes, "INDEX_NAME", "ORDINAL_POSITION", "COLUMN_NAME", "ASC_OR_DESC"))
        .containsExactly(
            "orders_client_idx 1 client A",
            "orders_day_price_idx 1 day A",
            "orders_day_price_idx 2 price D");
  }

  @Test
  void metaDataListsTypesAndPrivileges() throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();
    assertThat(rows(meta.getTypeInfo(), "TYPE_NAME", "DATA_TYPE"))
        .contains("int8 " + Types.BIGINT, "text " + Types.VARCHAR, "_int8 " + Types.ARRAY);
    assertThat(meta.getSQLKeywords().split(",", -1)).contains("ilike").doesNotContain("select");
    assertThat(rows(meta.getTablePrivileges(null, "public", "orders"), "GRANTEE", "PRIVILEGE"))
        .containsExactly("app SELECT");
  }

  @Test
  void metaDataListsNoKeys() throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();
    assertThat(rows(meta.getPrimaryKeys(null, "public", "orders"), "COLUMN_NAME")).isEmpty();
    assertThat(rows(meta.getImportedKeys(null, "public", "orders"), "FK_NAME")).isEmpty();
  }

  /** Reads and closes a result. Each row becomes its values in the given columns, with spaces. */
  private static List<String> rows(ResultSet result, String... columns) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (String column : columns) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }
}
