package io.splout.hadoop.input.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.LakeSpec;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.SourceRows;
import io.splout.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads logs written by hand, for the cases that Spark 3.5 does not write. */
class DeltaInputTest {
  private static final Configuration CONF = new Configuration();
  private static final String ID = field("id", "'long'");

  @TempDir Path table;

  @Test
  void widenedColumnsHaveTheirPresentTypes() throws IOException {
    create(
        "typeWidening",
        "",
        field("ratio", "'double'"),
        field("day", "'timestamp_ntz'"),
        field("sizes", struct(field("n", "'double'"), field("price", "'decimal(12,2)'"))));
    add(
        "required float ratio; required int32 day (DATE); required group sizes { required int32 n; required int32 price; }",
        "",
        row ->
            row.append("ratio", 5.3f)
                .append("day", 1)
                .addGroup("sizes")
                .append("n", 2)
                .append("price", 3));
    assertThat(read("ratio:double, day:timestamp, sizes:json"))
        .containsExactly("5.300000190734863|1970-01-02T00:00:00|{\"n\":2.0,\"price\":3.00}");
  }

  @Test
  void mappingByIdIgnoresTheNamesInTheFile() throws IOException {
    create(
        "columnMapping",
        "",
        mapped("a", 1, "'long'"),
        mapped("b", 2, struct(mapped("c", 3, "'long'"))));
    add(
        "required group col1 = 2 { required int64 x = 3; } required int64 col2 = 1;",
        "",
        row -> row.append("col2", 7L).addGroup("col1").append("x", 8L));
    assertThat(read("a:long, b:json")).containsExactly("7|{\"c\":8}");
  }

  @Test
  void mappingByIdRefusesAFileWithNoIds() throws IOException {
    create("columnMapping", "", mapped("a", 1, "'long'"));
    add("required int64 col1;", "", row -> row.append("col1", 7L));
    assertThatThrownBy(() -> read("a:long")).hasMessageContainingAll("0.parquet", "no field ids");
  }

  @ParameterizedTest
  @CsvSource({
    "timestamp, timestamp, 2026-01-31 09:30:00, 2026-01-31T09:30:00Z",
    "timestamp, timestamp, 2026-01-31T09:30:00.000001Z, 2026-01-31T09:30:00.000001Z",
    "timestamp_ntz, timestamp, 2026-01-31, 2026-01-31T00:00:00",
    "double, double, -inf, -Infinity",
    "binary, bytes, ab, 6162",
    "date, date, '', null"
  })
  void partitionValuesOfOtherWriters(String type, String column, String logged, String stored)
      throws IOException {
    create("timestampNtz", "'p'", ID, field("p", "'" + type + "'"));
    addId("'p':'" + logged + "'");
    assertThat(read("p:" + column)).containsExactly(stored);
  }

  @Test
  void aBadPartitionValueIsRefused() throws IOException {
    create("timestampNtz", "'p'", ID, field("p", "'boolean'"));
    addId("'p':'maybe'");
    assertThatThrownBy(() -> read("p:boolean")).hasMessageContainingAll("'maybe'", "'p'");
  }

  @Test
  void aVariantIsRefusedOnlyIfItIsNeeded() throws IOException {
    create("variantType", "", ID, field("v", "'variant'"));
    addId("");
    assertThat(read("id:long")).containsExactly("1");
    assertThatThrownBy(() -> read("v:json")).hasMessageContaining("'v' holds a VARIANT");
  }

  @ParameterizedTest
  @ValueSource(strings = {"teleportation", "catalogManaged"})
  void anUnreadableFeatureIsRefusedByName(String feature) throws IOException {
    create(feature, "", ID);
    assertThatThrownBy(() -> open(LakeSpec.LATEST))
        .isInstanceOf(SploutException.class)
        .hasMessageContaining("the table feature '" + feature + "'");
  }

  @Test
  void aMissingTableOrVersionIsRefused() throws IOException {
    assertThatThrownBy(() -> open(LakeSpec.LATEST)).hasMessageContaining("is not a Delta Lake");
    create("timestampNtz", "", ID);
    assertThat(read("id:long")).isEmpty();
    assertThatThrownBy(() -> open(new LakeSpec(9L, null, null, Map.of())))
        .isInstanceOf(SploutException.class)
        .hasMessageContainingAll("version 9", "latest available version is 0");
  }

  @Test
  void aChangedOrVacuumedFileIsRefusedByName() throws IOException {
    create("timestampNtz", "", ID);
    addId("");
    Files.write(table.resolve("0.parquet"), new byte[1], StandardOpenOption.APPEND);
    assertThatThrownBy(() -> read("id:long")).hasMessageContainingAll("0.parquet", "the log");
    Files.delete(table.resolve("0.parquet"));
    assertThatThrownBy(() -> read("id:long")).hasMessageContainingAll("0.parquet", "VACUUM");
  }

  private RowSource open(LakeSpec state) throws IOException {
    return DeltaInput.open(InputSpec.lake(InputType.DELTA, state, table.toString()), CONF);
  }

  private List<String> read(String schema) throws IOException {
    return SourceRows.read(open(LakeSpec.LATEST), schema, Long.MAX_VALUE);
  }

  private static String field(String name, String type) {
    return "{'name':'%s','type':%s,'nullable':true,'metadata':{}}".formatted(name, type);
  }

  private static String mapped(String name, int id, String type) {
    return "{'name':'%s','type':%s,'nullable':true,'metadata':{'delta.columnMapping.id':%d,'delta.columnMapping.physicalName':'col%3$d'}}"
        .formatted(name, type, id);
  }

  private static String struct(String... fields) {
    return "{'type':'struct','fields':[%s]}".formatted(String.join(",", fields));
  }

  private void create(String feature, String partitionColumns, String... fields)
      throws IOException {
    Files.createDirectories(table.resolve("_delta_log"));
    log(
        "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['%1$s'],'writerFeatures':['%1$s']}}"
            .formatted(feature));
    log(
        "{'metaData':{'id':'t','format':{'provider':'parquet','options':{}},'schemaString':%s,'partitionColumns':[%s],'configuration':{%s}}}"
            .formatted(
                Json.MAPPER.writeValueAsString(struct(fields).replace('\'', '"')),
                partitionColumns,
                feature.equals("columnMapping") ? "'delta.columnMapping.mode':'id'" : ""));
  }

  private void addId(String partitionValues) throws IOException {
    add("required int64 id;", partitionValues, row -> row.append("id", 1L));
  }

  /** Adds a file of one row. */
  private void add(String columns, String partitionValues, Consumer<Group> fill)
      throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + columns + " }");
    Path file = table.resolve("0.parquet");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(CONF)
            .withType(schema)
            .build()) {
      Group row = new SimpleGroup(schema);
      fill.accept(row);
      writer.write(row);
    }
    log(
        "{'add':{'path':'0.parquet','partitionValues':{%s},'size':%d,'modificationTime':0,'dataChange':true}}"
            .formatted(partitionValues, Files.size(file)));
  }

  private void log(String action) throws IOException {
    Files.writeString(
        table.resolve("_delta_log/00000000000000000000.json"),
        action.replace('\'', '"') + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }
}
