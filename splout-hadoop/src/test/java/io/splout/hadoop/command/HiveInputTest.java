package io.splout.hadoop.command;

import static io.splout.hadoop.command.HiveTables.Format.CSV;
import static io.splout.hadoop.command.HiveTables.Format.ORC;
import static io.splout.hadoop.command.HiveTables.Format.PARQUET;
import static io.splout.hadoop.command.HiveTables.Format.TEXT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.testing.Ports;
import io.splout.testing.TestMetastore;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** HIVE inputs, through Hive's own metastore and a whole build. */
@Tag("slow")
class HiveInputTest {
  private static final String KV = "k string; v int";

  private static TestMetastore metastore;
  private static HiveTables hive;
  private Workbench bench;

  @BeforeAll
  static void start(@TempDir File folder) throws Exception {
    metastore = new TestMetastore(folder.toPath());
    hive = new HiveTables(metastore.uri());
  }

  @AfterAll
  static void stop() {
    try (TestMetastore server = metastore;
        HiveTables client = hive) {
      // Either may be missing after a failed start.
    }
  }

  @BeforeEach
  void makeBench(@TempDir File folder) {
    bench = new Workbench(folder);
  }

  @Test
  void textHasHivesDefaultsAndTypes() throws Exception {
    String columns =
        "k varchar(9); i tinyint; l bigint; f float; d decimal(9,2); w decimal(20,0); b boolean;"
            + " y binary; day date; at timestamp";
    hive.create("typed", TEXT.at(bench.file("in"), columns), "");
    bench.write(
        "in/000000_0",
        """
        a\\tb|-7|9007199254740993|5.3|12.50|42|true|aGk=|2026-01-31|2026-01-31 09:30:00.25
        \\N|\\N|\\N|\\N|\\N|\\N|\\N|\\N|\\N|\\N
        short|1
        long|2|||||||||extra
        """
            .replace('|', '\1'));
    bench.write("in/000001_0", "");
    bench.write("in/.hive-staging/000000_0", "hidden\n");

    build("Typed", null);

    assertThat(rows("quote(k), i, l, f, d, w, b, quote(y), day, at"))
        .containsExactlyInAnyOrder(
            "'a\\tb'|-7|9007199254740993|5.3|12.5|42|1|X'6869'|2026-01-31|2026-01-31T09:30:00.25",
            "NULL|null|null|null|null|null|null|NULL|null|null",
            "'short'|1|null|null|null|null|null|NULL|null|null",
            "'long'|2|null|null|null|null|null|X''|null|null");
  }

  @Test
  void textFollowsTheTablesProperties() throws Exception {
    hive.create(
        "tuned",
        TEXT.at(bench.file("in"), KV, "field.delim", ";", "escape.delim", "\\"),
        "",
        "skip.header.line.count",
        "1",
        "serialization.null.format",
        "-",
        "serialization.encoding",
        "ISO-8859-1");
    bench.write("in/a", "v;k\r\ncafé;1\r\na\\;b\\\\;-\r\n\r\n".getBytes(ISO_8859_1));
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write("title\nx\\ny\\t;3\n\\-;4\n-;5".getBytes(ISO_8859_1));
    }
    bench.write("in/HIVE_UNION_SUBDIR_1/b.gz", zipped.toByteArray());

    build("tuned", null);

    assertThat(rows("quote(k), v"))
        .containsExactlyInAnyOrder(
            "'café'|1", "'a;b\\'|null", "''|null", "'x\nyt'|3", "'-'|4", "NULL|5");
  }

  @Test
  void severalHeaderLinesAreSkippedAndFlagsNameTheTable() throws Exception {
    hive.create("headed", TEXT.at(bench.file("in"), KV), "", "skip.header.line.count", "3");
    bench.write("in/a", "A title\n\nk\1v\na\0011\nb\0012\n");
    bench.write("in/b", "A title\n");

    Workbench.Outcome outcome =
        Workbench.run(
            "simple-generate",
            "-tb=t",
            "-t=t",
            "-pby=k",
            "-p=1",
            "-hdb=shop",
            "-htn=headed",
            "-o=" + bench.file("out"),
            "-Dhadoop.tmp.dir=" + bench.file("tmp"),
            uris(),
            "-Dmapreduce.input.fileinputformat.split.maxsize=4");

    assertThat(outcome.exit()).as(outcome.err()).isZero();
    assertThat(bench.query(0, "SELECT k, v FROM t")).containsExactly("a|1", "b|2");
  }

  @Test
  void aSplitFileGivesEachRowOnce() throws Exception {
    hive.create(
        "big",
        TEXT.at(bench.file("in"), KV, "field.delim", "-2"),
        "",
        "skip.header.line.count",
        "1");
    StringBuilder text = new StringBuilder("kþv\n");
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      text.append("key%dþ%d\n".formatted(i % 97, i));
      expected.add("key%d|%d".formatted(i % 97, i));
    }
    bench.write("in/a", text.toString().getBytes(ISO_8859_1));

    bench.succeed(
        descriptor("big", null), uris(), "-Dmapreduce.input.fileinputformat.split.maxsize=30000");

    assertThat(rows("k, v").stream().sorted()).isEqualTo(expected.stream().sorted().toList());
  }

  @Test
  void aValueThatHiveWouldTurnToNullIsABadRow() throws Exception {
    hive.create("bad", TEXT.at(bench.file("a"), KV, "field.delim", ","), "");
    bench.write("a/part", "a,1\nb,many\n");
    hive.create("wide", TEXT.at(bench.file("b"), "k string; v decimal(38,2)"), "");
    bench.write("b/part", "a\0011234567890123456789.01\n");

    assertThat(refusal("bad", null)).contains("a/part", "row 2", "column 'v'", "'many'");
    assertThat(refusal("wide", null)).contains("b/part", "cannot be stored exactly");
    bench.succeed(
        descriptor("wide", null).replace("'partitionF", "'schema':'v:string,k:string','partitionF"),
        uris());
    assertThat(rows("*")).containsExactly("1234567890123456789.01|a");
  }

  @Test
  void csvHasQuotes() throws Exception {
    hive.create("csv", CSV.at(bench.file("in"), "k string; v string"), "");
    bench.write("in/a", "\"a,b\",\"say \"\"hi\"\"\"\nplain,C:\\new,extra\n");

    build("csv", null);

    assertThat(rows("k, v")).containsExactlyInAnyOrder("a,b|say \"hi\"", "plain|C:\\new");
  }

  @Test
  void partitionsHaveTheirOwnPlacesFormatsAndColumns() throws Exception {
    String now = "k string; v bigint; note string";
    hive.create("mixed", PARQUET.at(bench.file("table"), now), "country string; year int");
    hive.addPartition("mixed", TEXT.at(bench.file("old"), "id string; v int"), "es", "2023");
    bench.write("old/a", "text\0011\001never a note\n");
    hive.addPartition("mixed", ORC.at(bench.file("year=1"), KV), "a/b:c", "2024");
    orc("year=1/a", "struct<_col0:string,_col1:int>", "numbered", 2);
    orc("year=1/b", "struct<k:string,v:int>", "named", 3);
    orc("year=1/c", "struct<V:int,k:string>", "swapped", 4);
    bench.write("year=1/empty_bucket", "");
    hive.addPartition(
        "mixed", PARQUET.at(bench.file("new"), now), "__HIVE_DEFAULT_PARTITION__", "2025");
    parquet("new/a", "parquet", 5);
    hive.addPartition("mixed", PARQUET.at(bench.file("empty"), now), "007", "2026");
    bench.write("table/country=fr/year=2020/unregistered", "no partition has this");

    build("mixed", null);

    assertThat(rows("*"))
        .containsExactlyInAnyOrder(
            "text|1|null|es|2023",
            "numbered|2|null|a/b:c|2024",
            "named|3|null|a/b:c|2024",
            "swapped|4|null|a/b:c|2024",
            "parquet|5|noted|null|2025");
    assertThat(rows("distinct typeof(year)")).containsOnly("integer");
  }

  @Test
  void orcColumnsArePairedByPositionOnlyIfTheTableAsks() throws Exception {
    var storage = ORC.at(bench.file("in"), "k string; discount int");
    hive.create("by_name", storage, "");
    hive.create("by_position", storage, "", "orc.force.positional.evolution", "true");
    orc("in/a", "struct<k:string,v:int>", "a", 3);

    assertThat(refusal("by_name", null))
        .contains("'v' where its Hive table has 'discount'", "orc.force.positional.evolution");
    build("by_position", null);
    assertThat(rows("k, discount")).containsExactly("a|3");
  }

  @Test
  void noComparisonIsTrueOfANullPartition() throws Exception {
    String none = "__HIVE_DEFAULT_PARTITION__";
    hive.create("gaps", TEXT.at(bench.file("gaps"), KV), "day string; country string");
    for (String place : List.of("2026/es", "2026/-", "-/es", "-/fr", "-/-")) {
      String[] values = place.replace("-", none).split("/");
      hive.addPartition("gaps", TEXT.at(bench.file(place), KV), values);
      bench.write(place + "/a", place + "\0011\n");
    }

    build("gaps", "day >= \"2026\"");
    assertThat(rows("k")).containsExactlyInAnyOrder("2026/es", "2026/-");
    build("gaps", "(DAY between \"2\" AND \"z\" and country!=\"day or\") OR (country = \"fr\")");
    assertThat(rows("k")).containsExactlyInAnyOrder("2026/es", "-/fr");
    build("gaps", "day = \"" + none + "\" and country != \"fr\"");
    assertThat(rows("k")).containsExactly("-/es");
  }

  @Test
  void aFilterPicksPartitions() throws Exception {
    hive.create("days", TEXT.at(bench.file("days"), KV), "day string; country string");
    assertThat(refusal("days", null)).contains("shop.days has no partitions", "MSCK REPAIR");
    for (String place : List.of("01/es", "01/fr", "02/es", "03/es")) {
      hive.addPartition("days", TEXT.at(bench.file(place), KV), place.split("/"));
      bench.write(place + "/a", place + "\0011\n");
    }

    build("days", "day < \"03\" and country = \"es\"");
    assertThat(rows("k, day, country")).containsExactlyInAnyOrder("01/es|01|es", "02/es|02|es");

    build("days", "(day between \"02\" and \"03\" and day != \"02\") or country like \"f.*\"");
    assertThat(rows("k")).containsExactlyInAnyOrder("03/es", "01/fr");

    assertThat(refusal("days", "day = \"04\""))
        .contains("shop.days has no partition that matches", "day=01/country=es");
    for (String wrong : List.of("day ==== 1", "k = \"a\"", "day = \"01\" adn country = \"es\"")) {
      assertThat(refusal("days", wrong)).contains("refuses the 'hiveFilter'", "[day, country]");
    }
    Files.delete(bench.file("03/es/a").toPath());
    Files.delete(bench.file("03/es").toPath());
    assertThat(refusal("days", null)).contains("partition day=03/country=es", "does not exist");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          acid|ORC|transactional|true|is transactional
          iceberg|PARQUET|table_type|ICEBERG|an Iceberg table. Read it with the
          handled|TEXT|storage_handler|some.Handler|the storage handler some.Handler
          delta|PARQUET|spark.sql.sources.provider|delta|of the format delta
          indexed|PARQUET|parquet.column.index.access|true|parquet.column.index.access
          footed|TEXT|skip.footer.line.count|1|skip.footer.line.count
          titled|TEXT|skip.header.line.count|two|skip.header.line.count
          utf16|TEXT|serialization.encoding|UTF-16|UTF-16
          regex|REGEX|input.regex|(.*)|RegexSerDe
          sequence|SEQUENCE|comment|none|SequenceFileInputFormat
          """)
  void refusesByName(String table, HiveTables.Format format, String key, String value, String why)
      throws Exception {
    String type = key.equals("transactional") ? "MANAGED_TABLE" : "EXTERNAL_TABLE";
    hive.create(table, type, format.at(bench.file("in"), KV), "", key, value);

    assertThat(refusal(table, null)).contains("The Hive table shop." + table, why);
  }

  @Test
  void refusesOtherTablesWhoseFilesAreNotTheirRows() throws Exception {
    hive.create(
        "appended",
        "MANAGED_TABLE",
        TEXT.at(bench.file("a"), KV),
        "",
        "transactional",
        "true",
        "transactional_properties",
        "insert_only");
    hive.create("seen", "VIRTUAL_VIEW", TEXT.at(bench.file("b"), KV), "");
    hive.create("nested", TEXT.at(bench.file("c"), "k string; tags array<string>"), "");
    hive.create("laid_over", TEXT.at(bench.file("d"), KV), "");
    bench.write("d/delta_0000001_0000001_0000/000000_0", "a\0011\n");

    assertThat(refusal("appended", null)).contains("shop.appended is transactional (insert-only)");
    assertThat(refusal("seen", null)).contains("shop.seen is a view");
    assertThat(refusal("nested", null)).contains("shop.nested", "nested column 'tags'");
    assertThat(refusal("laid_over", null)).contains("shop.laid_over", "delta_0000001");
  }

  @Test
  void namesTheNearestDatabaseAndTable() throws Exception {
    hive.create("customers", TEXT.at(bench.file("in"), KV), "");

    assertThat(refusal("custmers", null)).contains("no table 'custmers'", "'customers'");
    assertThat(bench.fail(descriptor("customers", null).replace("'shop'", "'shops'"), uris()))
        .contains("no database 'shops'", "'shop'");
    assertThat(refusal("customers", "k = \"a\"")).contains("is not partitioned");
  }

  @Test
  void icebergTableIsReadAsOfTheMetadataThatTheMetastoreNames() throws Exception {
    Table table = IcebergTables.create(bench.file("in"), IcebergTables.KV, 2);
    for (String value : List.of("committed", "abandoned")) {
      IcebergTables.append(
          table, FileFormat.PARQUET, List.of(IcebergTables.row(table.schema(), 1, value)));
    }
    String metadata = bench.file("in/metadata/v2.metadata.json").toString();
    hive.create(
        "frozen",
        TEXT.at(bench.file("in"), KV),
        "",
        "table_type",
        "ICEBERG",
        "metadata_location",
        metadata);
    hive.create("thawed", TEXT.at(bench.file("other"), KV), "");
    String descriptor =
        "{'name':'t','nPartitions':2,'partitionedTables':[{'name':'r','partitionFields':'k','tableInputs':[{'inputType':'ICEBERG','catalogUri':'%s','table':'shop.frozen'}]}]}"
            .formatted(metastore.uri());

    assertThat(bench.fail(descriptor.replace("frozen", "thawed")))
        .contains("no Iceberg metadata for shop.thawed");
    bench.succeed(descriptor);

    assertThat(rows("*")).containsExactly("1|committed");
    assertThat(bench.manifest().snapshots().get(0).state())
        .startsWith("Iceberg snapshot " + table.currentSnapshot().parentId());
  }

  @Test
  void triesEachMetastoreInTurn() throws Exception {
    hive.create("second", TEXT.at(bench.file("in"), KV), "");
    bench.write("in/a", "a\0011\n");
    String closed = "-Dhive.metastore.uris=thrift://127.0.0.1:" + Ports.free();

    assertThat(bench.fail(descriptor("second", null), closed))
        .contains("No Hive metastore answers at thrift://127.0.0.1:");
    bench.succeed(descriptor("second", null), closed + "," + metastore.uri());
    assertThat(rows("*")).containsExactly("a|1");
  }

  private static String uris() {
    return "-Dhive.metastore.uris=" + metastore.uri();
  }

  private static String descriptor(String table, String filter) {
    return ("{'name':'t','nPartitions':2,'partitionedTables':[{'name':'r','partitionFields':'k',"
            + "'tableInputs':[{'inputType':'HIVE','hiveDbName':'shop','hiveTableName':'%s'%s}]}]}")
        .formatted(table, filter == null ? "" : ",'hiveFilter':'" + escaped(filter) + "'");
  }

  private static String escaped(String filter) {
    return filter.replace("\"", "\\\"");
  }

  private void build(String table, String filter) throws IOException {
    bench.succeed(descriptor(table, filter), uris());
  }

  private String refusal(String table, String filter) throws IOException {
    return bench.fail(descriptor(table, filter), uris());
  }

  private List<String> rows(String columns) throws Exception {
    List<String> rows = new ArrayList<>(bench.query(0, "select " + columns + " from r"));
    rows.addAll(bench.query(1, "select " + columns + " from r"));
    return rows;
  }

  /** One row of a string and an int, in either order. */
  private void orc(String name, String type, String text, long number) throws IOException {
    TypeDescription schema = TypeDescription.fromString(type);
    try (Writer writer =
        OrcFile.createWriter(
            new Path(bench.file(name).toURI()),
            OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
      VectorizedRowBatch batch = schema.createRowBatch();
      for (var column : batch.cols) {
        if (column instanceof BytesColumnVector strings) {
          strings.setVal(0, text.getBytes(UTF_8));
        } else {
          ((LongColumnVector) column).vector[0] = number;
        }
      }
      batch.size = 1;
      writer.addRowBatch(batch);
    }
  }

  /** Its strings are bare binaries, as Impala writes them, and one column has left the table. */
  private void parquet(String name, String text, long number) throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { optional binary note; optional int32 dropped; optional int64 v;"
                + " optional binary K; }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new Path(bench.file(name).toURI())).withType(schema).build()) {
      writer.write(
          new SimpleGroup(schema)
              .append("note", "noted")
              .append("dropped", 9)
              .append("v", number)
              .append("K", text));
    }
  }
}
