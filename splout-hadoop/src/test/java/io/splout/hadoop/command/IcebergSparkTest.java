package io.splout.hadoop.command;

import static io.splout.hadoop.command.IcebergTables.KV;
import static io.splout.hadoop.command.IcebergTables.append;
import static io.splout.hadoop.command.IcebergTables.create;
import static io.splout.hadoop.command.IcebergTables.deleteEqual;
import static io.splout.hadoop.command.IcebergTables.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.hadoop.descriptor.InputType;
import io.splout.testing.Spark;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * ICEBERG inputs against a real Spark. Spark exports what it reads from each table as plain
 * Parquet, and a build from the table must store exactly what a build from that export stores.
 */
@Tag("slow")
class IcebergSparkTest {
  private static final String EVERY_TYPE =
      """
      SELECT cast(id AS int) k, concat('né ', id) name, cast(id % 3 AS int) part,
        if(id % 2 = 0, date'2026-01-31', null) day, cast(id / 7 AS float) f, cast(id / 7 AS float) wide,
        id / 7 d, cast(id / 8 AS decimal(9,3)) price, cast(id AS decimal(20,0)) whole, id % 2 = 0 b,
        cast(concat('b', id) AS binary) bytes, timestamp_micros(id * 1234567890123 - 9876543210987) at,
        timestamp_ntz'2026-03-29 02:30:00.25' wall, array(id, null) list,
        map(id, array(cast(id / 3 AS float))) pairs,
        named_struct('old', id, 'at', timestamp'2026-01-01 00:00:00', 'n', 1.50) s, 'x' gone
      FROM range(40)""";

  @TempDir private static File spark;

  @BeforeAll
  static void write() throws Exception {
    writeEqualityDeletes();
    List<String> sql = new ArrayList<>();
    sql.addAll(history("positions", "parquet", 2, "merge-on-read"));
    sql.addAll(history("vectors", "parquet", 3, "merge-on-read"));
    sql.addAll(history("orc", "orc", 2, "merge-on-read"));
    sql.addAll(history("avro", "avro", 1, "copy-on-write"));
    sql.addAll(
        List.of(
            "CREATE TABLE plain USING parquet PARTITIONED BY (part) AS SELECT id k, timestamp_seconds(id) at, concat('p', id % 2) part FROM range(9)",
            "CREATE TABLE iceberg.db.imported (k bigint, at timestamp, part string) USING iceberg PARTITIONED BY (part)",
            "CALL iceberg.system.add_files('db.imported', '`parquet`.`%s/warehouse/plain`')"
                .formatted(spark),
            "ALTER TABLE iceberg.db.imported RENAME COLUMN at TO moment"));
    for (String table : List.of("positions", "vectors", "orc", "avro", "equal", "imported")) {
      sql.add(
          "INSERT OVERWRITE DIRECTORY '%s/export/%s' USING parquet SELECT * FROM iceberg.db.%2$s"
              .formatted(spark, table));
    }
    sql.add(
        "SELECT (SELECT max(file_format) FROM iceberg.db.positions.delete_files) positions, (SELECT max(file_format) FROM iceberg.db.vectors.delete_files) vectors");

    List<JsonNode> answers = Spark.run(spark.toPath(), sql);

    assertThat(answers.get(sql.size() - 1).toString())
        .isEqualTo("[{\"positions\":\"PARQUET\",\"vectors\":\"PUFFIN\"}]");
  }

  private static List<String> history(String table, String format, int version, String mode) {
    return """
        CREATE TABLE @ USING iceberg PARTITIONED BY (part, day) TBLPROPERTIES (
          'format-version'='%d', 'write.format.default'='%s', 'write.delete.mode'='%3$s',
          'write.update.mode'='%3$s', 'write.merge.mode'='%3$s') AS %4$s;
        DELETE FROM @ WHERE k %% 5 = 0;
        ALTER TABLE @ RENAME COLUMN name TO title;
        ALTER TABLE @ RENAME COLUMN s.old TO new;
        ALTER TABLE @ DROP COLUMN gone;
        ALTER TABLE @ ADD COLUMNS (gone string, name string, s.more int);
        ALTER TABLE @ ALTER COLUMN k TYPE bigint;
        ALTER TABLE @ ALTER COLUMN part TYPE bigint;
        ALTER TABLE @ ALTER COLUMN wide TYPE double;
        ALTER TABLE @ ALTER COLUMN price TYPE decimal(20,3);
        ALTER TABLE @ ADD PARTITION FIELD bucket(2, k);
        UPDATE @ SET name = 'updated', wide = 0.1 WHERE k IN (1, 7);
        MERGE INTO @ t USING (SELECT * FROM VALUES (2L), (7L), (5000000000L) AS v(k)) n ON t.k = n.k
          WHEN MATCHED AND t.k = 2 THEN DELETE WHEN MATCHED THEN UPDATE SET title = 'merged'
          WHEN NOT MATCHED THEN INSERT (k, title) VALUES (n.k, 'new')"""
        .formatted(version, format, mode, EVERY_TYPE)
        .transform(script -> List.of(script.replace("@", "iceberg.db." + table).split(";")));
  }

  /** Spark reads equality deletes, but never writes them. */
  private static void writeEqualityDeletes() throws IOException {
    Table table = create(new File(spark, "iceberg/db/equal"), KV, 2);
    append(
        table,
        FileFormat.PARQUET,
        IntStream.range(0, 10).mapToObj(k -> row(KV, k, k == 9 ? null : "v" + k)).toList());
    deleteEqual(table, FileFormat.PARQUET, "k", 1, 2);
    append(table, FileFormat.AVRO, List.of(row(KV, 2, "again"), row(KV, 10, "v3")));
    deleteEqual(table, FileFormat.AVRO, "v", "v3", null);
    table.updateSchema().renameColumn("v", "w").updateColumn("k", Types.LongType.get()).commit();
    deleteEqual(table, FileFormat.PARQUET, "k", 4L);
  }

  @ParameterizedTest
  @CsvSource({"positions, 32", "vectors, 32", "orc, 32", "avro, 32", "equal, 6", "imported, 9"})
  void storesWhatSparkReads(String table, int count, @TempDir File root) throws Exception {
    List<String> expected = stored(new File(root, "a"), InputType.PARQUET, "export/" + table);

    assertThat(stored(new File(root, "b"), InputType.ICEBERG, "iceberg/db/" + table))
        .hasSize(1 + count)
        .containsExactlyElementsOf(expected);
  }

  /** The table's definition, and then its rows as SQL literals. */
  private static List<String> stored(File root, InputType type, String path) throws Exception {
    LakeBench lake = new LakeBench(root, type);
    lake.load(new File(spark, path), "");
    List<String> lines =
        new ArrayList<>(
            lake.query("SELECT group_concat(name || ' ' || type) FROM pragma_table_info('t')"));
    String literals =
        lake.query("SELECT group_concat('quote(`' || name || '`)') FROM pragma_table_info('t')")
            .get(0);
    lines.addAll(lake.query("SELECT %s FROM t ORDER BY k".formatted(literals)));
    return lines;
  }
}
