package io.splout.hadoop.command;

import static io.splout.hadoop.command.IcebergTables.KV;
import static io.splout.hadoop.command.IcebergTables.append;
import static io.splout.hadoop.command.IcebergTables.create;
import static io.splout.hadoop.command.IcebergTables.deleteAt;
import static io.splout.hadoop.command.IcebergTables.deleteEqual;
import static io.splout.hadoop.command.IcebergTables.row;
import static io.splout.hadoop.command.IcebergTables.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.LakeSpec;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.iceberg.IcebergInput;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** ICEBERG inputs whose tables Iceberg's Java library wrote. */
class IcebergInputTest {
  @TempDir private File root;

  private File folder() {
    return new File(root, "table");
  }

  private static RowSource open(File path, Long version) throws IOException {
    LakeSpec state = new LakeSpec(version, null, null, Map.of());
    return IcebergInput.open(
        InputSpec.lake(InputType.ICEBERG, state, path.toString()), LakeBench.HADOOP, name -> null);
  }

  private List<String> current() throws IOException {
    return rows(open(folder(), null), Long.MAX_VALUE);
  }

  private Table oneRow(int formatVersion) throws IOException {
    Table table = create(folder(), KV, formatVersion);
    append(table, FileFormat.PARQUET, List.of(row(KV, 1, "a")));
    return table;
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void splitsHoldEachLiveRowOnce(FileFormat format) throws Exception {
    Table table = create(folder(), KV, 2);
    List<Record> written =
        IntStream.range(0, 12_000).mapToObj(k -> row(KV, k, "the value of " + k)).toList();
    DataFile file = append(table, format, written);
    deleteAt(table, file, IntStream.range(0, 4000).mapToLong(i -> 3L * i).toArray());
    deleteEqual(table, format, "k", 1, 11_999);

    RowSource source = open(folder(), null);
    long longest = file.fileSizeInBytes() / 7;

    assertThat(source.splits(longest)).hasSizeGreaterThan(6);
    assertThat(rows(source, longest))
        .isEqualTo(
            IntStream.range(2, 11_999)
                .filter(k -> k % 3 != 0)
                .mapToObj(k -> k + "|the value of " + k)
                .toList());
  }

  @Test
  void equalityDeletesOutliveTheirColumnAndSpareLaterRows() throws Exception {
    Table table = create(folder(), KV, 2);
    append(table, FileFormat.PARQUET, List.of(row(KV, 1, "a"), row(KV, 2, null), row(KV, 3, "c")));
    deleteEqual(table, FileFormat.PARQUET, "v", "a", null);
    append(table, FileFormat.PARQUET, List.of(row(KV, 4, "a")));
    table.updateSchema().deleteColumn("v").commit();
    table.updateSchema().addColumn("v", Types.StringType.get()).commit();

    assertThat(current()).containsExactlyInAnyOrder("3|null", "4|null");
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void addedColumnHasItsDefaultOnlyInOlderFiles(FileFormat format) throws Exception {
    Table table = create(folder(), KV, 3);
    append(table, format, List.of(row(KV, 1, "a")));
    table.updateSchema().addColumn("n", Types.LongType.get(), Literal.of(7L)).commit();
    append(table, FileFormat.PARQUET, List.of(row(table.schema(), 2, "b", null)));

    assertThat(current()).containsExactlyInAnyOrder("1|a|7", "2|b|null");
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void storesTheTypesThatSparkLacks(FileFormat format) throws Exception {
    Schema schema =
        new Schema(
            Types.NestedField.required(1, "id", Types.UUIDType.get()),
            Types.NestedField.required(2, "time", Types.TimeType.get()),
            Types.NestedField.required(3, "zoned", Types.TimestampNanoType.withZone()),
            Types.NestedField.required(4, "fixed", Types.FixedType.ofLength(2)),
            Types.NestedField.optional(5, "nothing", Types.UnknownType.get()));
    String id = "f79c3e09-677c-4bbd-a479-3f349cb785e7";
    OffsetDateTime zoned = OffsetDateTime.parse("2026-01-31T09:30:00.123456789+01:00");
    append(
        create(folder(), schema, 3),
        format,
        List.of(row(schema, UUID.fromString(id), LocalTime.of(9, 30), zoned, new byte[] {1, -1})));
    LakeBench lake = new LakeBench(root, InputType.ICEBERG);

    lake.load(folder(), "");

    assertThat(lake.query("SELECT id, time, zoned, quote(fixed), quote(`nothing`) FROM t"))
        .containsExactly(id + "|09:30:00|2026-01-31T08:30:00.123456789Z|X'01FF'|NULL");
  }

  @Test
  void readsANamedSnapshotWithItsOwnSchema() throws Exception {
    Table table = oneRow(2);
    long first = table.currentSnapshot().snapshotId();
    table.updateSchema().deleteColumn("v").commit();
    append(table, FileFormat.PARQUET, List.of(row(table.schema(), 2)));

    assertThat(current()).containsExactlyInAnyOrder("1", "2");
    assertThat(rows(open(folder(), first), Long.MAX_VALUE)).containsExactly("1|a");
    assertThat(open(folder(), first).snapshot().orElseThrow())
        .startsWith("Iceberg snapshot " + first);
    assertThatThrownBy(() -> open(folder(), 3L))
        .hasMessageContainingAll("no snapshot 3", "" + first);
  }

  @Test
  void sourceKeepsTheSnapshotThatItOpened() throws Exception {
    Table table = create(folder(), KV, 2);
    RowSource empty = open(folder(), null);
    append(table, FileFormat.PARQUET, List.of(row(KV, 1, "a")));

    assertThat(rows(empty, Long.MAX_VALUE)).isEmpty();
    assertThat(current()).containsExactly("1|a");
  }

  @Test
  void folderNeedsAHintThatNoCatalogHasOutdated() throws Exception {
    oneRow(2);
    Path metadata = folder().toPath().resolve("metadata");
    Files.delete(metadata.resolve(".version-hint.text.crc"));
    Files.writeString(metadata.resolve("version-hint.text"), "1\n");
    assertThat(current()).as("A hint may lag behind the last commit").containsExactly("1|a");

    Path byCatalog = metadata.resolve("00002-" + UUID.randomUUID() + ".metadata.json");
    Files.copy(metadata.resolve("v2.metadata.json"), byCatalog);
    assertThatThrownBy(this::current)
        .hasMessageContainingAll("which of its 3", "'catalogUri'", "" + byCatalog.getFileName());
    assertThat(rows(open(byCatalog.toFile(), null), Long.MAX_VALUE)).containsExactly("1|a");

    Files.delete(byCatalog);
    Files.delete(metadata.resolve("version-hint.text"));
    assertThatThrownBy(this::current).hasMessageContaining("which of its 2");
    assertThatThrownBy(() -> open(root, null)).hasMessageContaining("is not an Iceberg table");
  }

  @Test
  void refusesFeaturesByName() throws Exception {
    Table table = oneRow(3);
    table.updateSchema().addColumn("loose", Types.VariantType.get()).commit();
    assertThatThrownBy(this::current).hasMessageContaining("'loose' holds a VARIANT");

    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(folder() + "/data/locked.parquet")
                .withFileSizeInBytes(9)
                .withRecordCount(1)
                .withEncryptionKeyMetadata(ByteBuffer.allocate(4))
                .build())
        .commit();
    assertThatThrownBy(this::current).hasMessageContaining("uses encryption");

    Files.delete(Path.of(table.currentSnapshot().manifestListLocation()));
    assertThatThrownBy(this::current).hasMessageContaining("may have expired");

    File newer = new File(root, "newer");
    new HadoopTables(LakeBench.HADOOP)
        .create(KV, PartitionSpec.unpartitioned(), Map.of("format-version", "4"), "file:" + newer);
    assertThatThrownBy(() -> open(newer, null)).hasMessageContaining("uses format version 4");
  }

  @Tag("slow")
  @Test
  void readsOnlyDeclaredColumnsAndNamesABadRowByItsPlaceInTheFile() throws Exception {
    Table table = create(folder(), KV, 2);
    DataFile file =
        append(
            table, FileFormat.PARQUET, List.of(row(KV, 1, "x"), row(KV, 2, "2"), row(KV, 3, "y")));
    deleteAt(table, file, 0);
    table.updateProperties().set("format-version", "3").commit();
    table.updateSchema().addColumn("loose", Types.VariantType.get()).commit();
    LakeBench lake = new LakeBench(root, InputType.ICEBERG);

    assertThat(lake.refusal(folder(), "k:int, v:int")).contains(file.location() + ", row 3,");
    lake.load(folder(), "V:string");
    assertThat(lake.literals("v")).containsExactly("'2'", "'y'");
  }
}
