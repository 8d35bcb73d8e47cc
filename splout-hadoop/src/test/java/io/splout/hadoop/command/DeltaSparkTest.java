package io.splout.hadoop.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.LakeSpec;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.SampleRegion;
import io.splout.hadoop.input.SourceRows;
import io.splout.hadoop.input.delta.DeltaInput;
import io.splout.manifest.Manifest;
import io.splout.testing.Spark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Builds tables that Spark wrote and changed. Spark also reads each one and saves the rows as plain
 * Parquet, from which the same values must be stored.
 */
@Tag("slow")
class DeltaSparkTest {
  private static final String SCRIPT =
      """
      SET spark.sql.parquet.datetimeRebaseModeInWrite = CORRECTED;
      CREATE TABLE named USING delta PARTITIONED BY (day)
        TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableDeletionVectors' = true,
          'delta.enableTypeWidening' = true, 'delta.checkpointInterval' = 4)
        AS SELECT id, id % 2 = 0 AS even, smallint(id) AS small, float(id + 0.3) AS ratio, id / 7 AS share,
          CAST(id / 4 AS decimal(12, 2)) AS price, CAST(id AS decimal(30, 0)) AS whole,
          concat('ñ', id) AS `full name`, binary(string(id)) AS raw, 'old' AS note,
          timestamp_micros(1767225600000000 + id * 1500) AS moment,
          CAST(timestamp_millis(1767225600000 + id * 500) AS timestamp_ntz) AS clock,
          IF(id = 3, NULL, named_struct('city', string(id), 'zip', id, 'gone', 1)) AS address,
          array(named_struct('sku', id), NULL) AS items, map('a', named_struct('n', id)) AS tags,
          IF(id % 3 = 0, NULL, date_add(DATE'2026-01-30', int(id % 3))) AS day FROM range(0, 40, 1, 1);
      DELETE FROM named WHERE id % 5 = 0;
      ALTER TABLE named RENAME COLUMN items.element.sku TO code;
      ALTER TABLE named DROP COLUMNS (note, address.gone);
      ALTER TABLE named ADD COLUMNS (note string, address.floor int, tags.value.m date);
      ALTER TABLE named RENAME COLUMN day TO sold;
      ALTER TABLE named ALTER COLUMN small TYPE int;
      UPDATE named SET note = 'new', small = 100000, address.floor = 2 WHERE id IN (1, 6);
      MERGE INTO named USING (SELECT * FROM VALUES (2), (4), (77) AS v(id)) changes ON named.id = changes.id
        WHEN MATCHED AND changes.id = 2 THEN DELETE WHEN MATCHED THEN UPDATE SET price = 0.01
        WHEN NOT MATCHED THEN INSERT (id, sold) VALUES (changes.id, DATE'0001-01-01');
      INSERT OVERWRITE DIRECTORY '@/plain/named' USING parquet SELECT * FROM named;
      INSERT OVERWRITE DIRECTORY '@/plain/earlier' USING parquet SELECT * FROM named VERSION AS OF 1;
      CREATE TABLE folders USING delta PARTITIONED BY (label, moment, clock, price, ratio, flag, n)
        LOCATION '@/warehouse/my folders'
        AS SELECT * FROM VALUES
          (1, 'a/b c%20=é', TIMESTAMP'2026-01-31 09:30:00.5', TIMESTAMP_NTZ'2026-01-31 09:30:00', 1.50, 5.3F, true, -1),
          (2, '', TIMESTAMP'1969-12-31 23:59:59', TIMESTAMP_NTZ'2026-01-31 00:00:00.000001', 0.00, 1e10F, false, 0),
          (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL) AS v(id, label, moment, clock, price, ratio, flag, n);
      INSERT OVERWRITE DIRECTORY '@/plain/folders' USING parquet SELECT * FROM folders;
      SET parquet.block.size = 4096;
      CREATE TABLE numbered USING delta LOCATION '@/warehouse/by id'
        TBLPROPERTIES ('delta.columnMapping.mode' = 'id', 'delta.enableDeletionVectors' = true,
          'delta.checkpointPolicy' = 'v2', 'delta.checkpointInterval' = 2)
        AS SELECT id, named_struct('a', md5(string(id))) AS pair FROM range(0, 3000, 1, 1);
      DELETE FROM numbered WHERE id % 7 = 0 OR id BETWEEN 1000 AND 1500;
      ALTER TABLE numbered RENAME COLUMN pair.a TO b;
      INSERT OVERWRITE DIRECTORY '@/plain/numbered' USING parquet SELECT * FROM numbered;
      SELECT id FROM numbered ORDER BY id""";

  @TempDir static Path spark;
  private static List<String> liveIds;

  @TempDir File root;

  @BeforeAll
  static void writeTables() throws Exception {
    List<JsonNode> answers =
        Spark.run(spark, List.of(SCRIPT.replace("@", spark.toString()).split(";\n")));
    liveIds = answers.get(answers.size() - 1).findValuesAsText("id");
    // With these commits gone, only the checkpoint can tell of the table's rows.
    Files.delete(spark.resolve("warehouse/by id/_delta_log/00000000000000000000.json"));
    Files.delete(spark.resolve("warehouse/by id/_delta_log/00000000000000000001.json"));
  }

  @ParameterizedTest
  @CsvSource({
    "named, , named, 32, 8",
    "named, 1, earlier, 32, 1",
    "my folders, , folders, 3, 0",
    "by id, , numbered, 2142, 2"
  })
  void storesWhatSparkReads(String table, Long version, String export, int rows, long recorded)
      throws Exception {
    Workbench delta = new Workbench(new File(root, "delta"));
    Workbench plain = new Workbench(new File(root, "plain"));
    String more = version == null ? "" : ",'version':" + version;
    LakeBench.inZone(
        "Asia/Kathmandu", () -> delta.succeed(descriptor("DELTA", "warehouse/" + table, more)));
    plain.succeed(descriptor("PARQUET", "plain/" + export, ""));

    assertThat(delta.manifest().tables()).isEqualTo(plain.manifest().tables());
    assertThat(literals(delta)).hasSize(rows).isEqualTo(literals(plain));
    assertThat(delta.manifest().snapshots())
        .containsExactly(new Manifest.Snapshot("t", "Delta Lake version " + recorded));
  }

  @Test
  void splitsAndProbesOfOneFileLeaveOutItsDeletedRows() throws IOException {
    RowSource source = open(spark.resolve("warehouse/by id"), LakeSpec.LATEST);
    assertThat(source.splits(5000)).hasSizeGreaterThan(10);
    assertThat(source.splits(5000).get(0).files()).hasSize(2).last().asString().endsWith(".bin");
    assertThat(SourceRows.read(source, "id:long", 5000)).isEqualTo(liveIds);

    SampleRegion file = source.sampleRegions().get(0);
    assertThat(SourceRows.probe(file, "id:long", file.bytes() * 3 / 4, 2 * file.grain()))
        .hasSizeBetween(1, liveIds.size() / 4)
        .isSubsetOf(liveIds);
  }

  @Test
  void aVersionWhoseCommitsWereCleanedUpIsRefused() {
    LakeSpec first = new LakeSpec(0L, null, null, Map.of());
    assertThatThrownBy(() -> open(spark.resolve("warehouse/by id"), first))
        .hasMessageContainingAll("version 0", "by id");
  }

  @Test
  void aDamagedOrMissingDeletionVectorIsRefused() throws IOException {
    FileUtils.copyDirectory(
        spark.resolve("warehouse/by id").toFile(), root, file -> !file.getName().endsWith(".crc"));
    Path vector;
    try (Stream<Path> files = Files.walk(root.toPath())) {
      vector = files.filter(file -> file.toString().endsWith(".bin")).findFirst().orElseThrow();
    }
    RowSource source = open(root.toPath(), LakeSpec.LATEST);
    byte[] bytes = Files.readAllBytes(vector);
    bytes[bytes.length / 2] ^= 1;
    Files.write(vector, bytes);
    assertThatThrownBy(() -> SourceRows.read(source, "id:long", Long.MAX_VALUE))
        .hasMessageContainingAll(vector.toString(), "checksum");

    Files.delete(vector);
    assertThatThrownBy(() -> SourceRows.read(source, "id:long", Long.MAX_VALUE))
        .hasMessageContainingAll(vector.toString(), "VACUUM");
  }

  private static RowSource open(Path table, LakeSpec state) throws IOException {
    return DeltaInput.open(
        InputSpec.lake(InputType.DELTA, state, table.toString()), LakeBench.HADOOP);
  }

  private static String descriptor(String type, String path, String more) {
    return """
        {'name':'t','nPartitions':2,'partitionedTables':[{'name':'t','partitionFields':'id',
         'tableInputs':[{'inputType':'%s','paths':['%s']%s}]}]}"""
        .formatted(type, spark.resolve(path), more);
  }

  /** Gives the rows of all shards as SQL literals, which show how each value is stored. */
  private static List<String> literals(Workbench bench) throws Exception {
    String columns =
        String.join(
            ", ", bench.query(0, "SELECT 'quote(`' || name || '`)' FROM pragma_table_info('t')"));
    List<String> rows = new ArrayList<>();
    for (Manifest.Shard shard : bench.manifest().shards()) {
      rows.addAll(bench.query(shard.shard(), "SELECT %s FROM t ORDER BY id".formatted(columns)));
    }
    return rows;
  }
}
