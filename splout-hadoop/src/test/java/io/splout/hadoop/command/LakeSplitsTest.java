package io.splout.hadoop.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.ReadSettings;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.source.FileFormats;
import io.splout.hadoop.row.Row;
import io.splout.schema.Schema;
import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Parquet, ORC and Avro have in common: codecs, pieces, sampling and damage. */
class LakeSplitsTest {
  @TempDir File root;

  @ParameterizedTest
  @CsvSource({
    "PARQUET, SNAPPY",
    "PARQUET, GZIP",
    "PARQUET, ZSTD",
    "PARQUET, LZ4",
    "PARQUET, LZ4_RAW",
    "ORC, ZLIB",
    "ORC, SNAPPY",
    "ORC, ZSTD",
    "ORC, LZ4",
    "ORC, LZO",
    "AVRO, deflate",
    "AVRO, snappy",
    "AVRO, zstandard",
    "AVRO, bzip2",
    "AVRO, xz"
  })
  void piecesHoldEachRowOnce(InputType type, String codec) throws Exception {
    File file = new File(root, "in");
    new LakeWriters(type, codec, 100).write(file, keys(450));
    RowFormat format = format(type);
    Path path = new Path(file.toURI());
    List<String> read = new ArrayList<>();
    Row row = new Row(Schema.parse("note:string, k:int"));
    int piecesWithRows = 0;
    for (Piece piece : format.split(path, file.length(), 5000)) {
      int before = read.size();
      try (RowReader rows = format.open(piece, row)) {
        while (rows.next()) {
          read.add(row.get(1) + " " + row.get(0));
        }
      }
      piecesWithRows += read.size() > before ? 1 : 0;
    }
    assertThat(read).isEqualTo(keys(450).stream().map(k -> k + " " + LakeWriters.note(k)).toList());
    assertThat(piecesWithRows).isGreaterThan(3);
  }

  @ParameterizedTest
  @CsvSource({"PARQUET, SNAPPY", "ORC, ZLIB", "AVRO, null"})
  void aCutMayFallOnAnyByteAndRowsAreCountedWithoutColumns(InputType type, String codec)
      throws Exception {
    File file = new File(root, "in");
    new LakeWriters(type, codec, 1).write(file, keys(3));
    RowFormat format = format(type);
    Path path = new Path(file.toURI());
    int count = 0;
    // Only Avro searches for its boundaries; the others look them up in a footer.
    int step = type == InputType.AVRO ? 1 : 50;
    for (int start = 0; start < file.length(); start += step) {
      Row row = new Row(Schema.parse("absent:int"));
      try (RowReader rows = format.open(new Piece(path, start, step), row)) {
        while (rows.next()) {
          count++;
        }
      }
    }
    assertThat(count).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"PARQUET, SNAPPY, AVRO", "ORC, ZLIB, PARQUET", "AVRO, deflate, ORC"})
  void aTruncatedOrForeignFileIsNamed(InputType type, String codec, InputType other)
      throws Exception {
    File file = new File(root, "part-7");
    new LakeWriters(type, codec, 100).write(file, keys(450));
    assertThat(new LakeBench(root, other).refusal(file, ""))
        .contains(file.toString(), "seems to be " + type);
    byte[] bytes = Files.readAllBytes(file.toPath());
    LakeBench lake = new LakeBench(root, type);
    for (int length : new int[] {bytes.length - 1, bytes.length - 20, bytes.length / 2, 30, 3}) {
      Files.write(file.toPath(), Arrays.copyOf(bytes, length));
      assertThat(lake.refusal(file, "")).as("%d bytes", length).contains(file.toString());
    }
    Files.writeString(file.toPath(), "k,note\n1,hello\n");
    assertThat(lake.refusal(file, "")).contains(file.toString(), "TEXT");
  }

  @ParameterizedTest
  @CsvSource({
    "PARQUET, SNAPPY, 100000, false",
    "PARQUET, SNAPPY, 100, false",
    "PARQUET, SNAPPY, 100, true",
    "ORC, NONE, 100000, true",
    "ORC, NONE, 100, false",
    "AVRO, null, 100, false",
    "AVRO, null, 20000, true"
  })
  @Tag("slow")
  void theLargestShardIsNearTheMean(InputType type, String codec, int groupRows, boolean shuffled)
      throws Exception {
    Workbench bench = new Workbench(root);
    List<Integer> keys = new ArrayList<>(keys(60_000));
    if (shuffled) {
      Collections.shuffle(keys, new Random(1));
    }
    new LakeWriters(type, codec, groupRows).write(bench.file("in"), keys);
    assertThat(bench.file("in").length()).as("large enough to be probed").isGreaterThan(4 << 20);

    bench.succeed(
        "{'name':'t','nPartitions':5,'partitionedTables':[{'name':'t','partitionFields':'k','tableInputs':[{'inputType':'%s','paths':['@in']}]}]}"
            .formatted(type),
        "-Dmapreduce.input.fileinputformat.split.maxsize=1000000");

    LongSummaryStatistics sizes = new LongSummaryStatistics();
    List<String> stored = new ArrayList<>();
    for (int shard = 0; shard < 5; shard++) {
      sizes.accept(bench.file("out/t/store/" + shard + ".db").length());
      stored.addAll(bench.query(shard, "SELECT k FROM t"));
    }
    assertThat(stored.stream().map(Integer::valueOf).sorted().toList()).isEqualTo(keys(60_000));
    assertThat(sizes.getMax() / sizes.getAverage()).isLessThan(1.15);
  }

  @Test
  @Tag("slow")
  void manyFilesOfOneRowGroupGiveEvenShards() throws Exception {
    Workbench bench = new Workbench(root);
    Files.createDirectory(bench.file("in").toPath());
    List<Integer> keys = keys(60_000);
    for (int part = 0; part < 300; part++) {
      new LakeWriters(InputType.PARQUET, "SNAPPY", 1000)
          .write(
              bench.file("in/part-" + (1000 + part)), keys.subList(200 * part, 200 * part + 200));
    }

    bench.succeed(
        "{'name':'t','nPartitions':3,'partitionedTables':[{'name':'t','partitionFields':'k','tableInputs':[{'inputType':'PARQUET','paths':['@in']}]}]}");

    assertThat(bench.manifest().shards())
        .allSatisfy(shard -> assertThat(shard.rows()).isBetween(17_000L, 23_000L));
  }

  /** Hive leaves such a file for an empty bucket, and ORC's own reader takes it for no rows. */
  @Test
  void anOrcFileOfNoBytesHasNoRows() throws Exception {
    Workbench bench = new Workbench(root);
    bench.write("in/000000_0", "");
    new LakeWriters(InputType.ORC, "ZLIB", 100).write(bench.file("in/000001_0"), keys(2));
    bench.succeed(
        "{'name':'t','nPartitions':2,'partitionedTables':[{'name':'t','partitionFields':'k','tableInputs':[{'inputType':'ORC','paths':['@in']}]}]}");
    assertThat(bench.query(0, "SELECT k FROM t")).containsExactly("0");
    assertThat(bench.query(1, "SELECT k FROM t")).containsExactly("1");
  }

  private static RowFormat format(InputType type) {
    return new FileFormats(LakeBench.HADOOP)
        .of(ReadSettings.of(new InputSpec(type, List.of("in"))), List.of());
  }

  private static List<Integer> keys(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
