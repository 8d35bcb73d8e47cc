package io.splout.hadoop.generate.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.TableBuilder;
import io.splout.hadoop.descriptor.TablespaceBuilder;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.generate.plan.TableInput;
import io.splout.hadoop.generate.plan.TablespacePlanner;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.SampleRegion;
import io.splout.hadoop.input.SourceColumns;
import io.splout.hadoop.input.Split;
import io.splout.hadoop.input.SplitReader;
import io.splout.hadoop.progress.BuildProgress;
import io.splout.hadoop.row.Row;
import io.splout.hadoop.sample.SamplingType;
import io.splout.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lakes of many files that cannot be cut, as Spark's of one row group cannot. */
class SamplerTest {
  private static final int FILES = 1500;
  private static final int ROWS = 100;
  private static final long FILE_BYTES = 1 << 20;

  enum Order {
    SHUFFLED,
    SORTED,
    /** Each file has a narrow range of keys, which its name does not tell. */
    SHUFFLED_FILES,
    /** Each ten files are sorted over all keys, as a day's output may be. */
    SORTED_RUNS
  }

  @ParameterizedTest
  @CsvSource({
    "SHUFFLED, 2, 75",
    "SHUFFLED, 12, 300",
    "SORTED, 2, 75",
    "SORTED, 12, 300",
    "SHUFFLED_FILES, 2, 1500",
    "SHUFFLED_FILES, 12, 1500",
    "SORTED_RUNS, 2, 1500",
    "SORTED_RUNS, 12, 1500"
  })
  void filesAreSparedOnlyIfTheShardsStayEven(Order order, int partitions, int mostRead)
      throws Exception {
    Lake lake = new Lake(files(order), ConcurrentHashMap.newKeySet());
    InputSpec input = InputSpec.text(TextSpec.DEFAULT, "lake");
    TablespaceSpec spec =
        new TablespaceBuilder("t", partitions)
            .partitioned(
                new TableBuilder("t")
                    .schema(Schema.parse("k:string"))
                    .partitionBy("k")
                    .inputs(input)
                    .build())
            .build();

    List<TableInput> sources = List.of(new TableInput(0, lake));

    Sample sample =
        Sampler.sample(
            TablespacePlanner.plan(spec, sources),
            sources,
            SamplingType.RANDOM,
            BuildProgress.silent());

    int[] rows = new int[partitions];
    lake.files.forEach(file -> file.forEach(key -> rows[sample.map().shardOf(key)]++));
    assertThat(Arrays.stream(rows).max().orElseThrow())
        .isLessThan(FILES * ROWS / partitions * 115 / 100);
    assertThat(lake.opened).hasSizeLessThanOrEqualTo(mostRead);
  }

  private static List<List<String>> files(Order order) {
    List<String> keys =
        new ArrayList<>(
            IntStream.range(0, FILES * ROWS).mapToObj(i -> "k" + (1_000_000 + i)).toList());
    if (order == Order.SHUFFLED || order == Order.SORTED_RUNS) {
      Collections.shuffle(keys, new Random(1));
    }
    List<List<String>> files = new ArrayList<>();
    for (int i = 0; i < FILES; i++) {
      if (order == Order.SORTED_RUNS && i % 10 == 0) {
        Collections.sort(keys.subList(i * ROWS, (i + 10) * ROWS));
      }
      files.add(List.copyOf(keys.subList(i * ROWS, (i + 1) * ROWS)));
    }
    if (order == Order.SHUFFLED_FILES) {
      Collections.shuffle(files, new Random(1));
    }
    return files;
  }

  /** Files in memory, named by their positions. */
  private record Lake(List<List<String>> files, Set<Integer> opened) implements RowSource {
    @Override
    public List<SourceColumns> columns() {
      return List.of();
    }

    @Override
    public long bytes() {
      return files.size() * FILE_BYTES;
    }

    @Override
    public List<SampleRegion> sampleRegions() {
      return IntStream.range(0, files.size())
          .<SampleRegion>mapToObj(i -> new LakeFile(this, i))
          .toList();
    }

    @Override
    public List<Split> splits(long maxBytes) {
      throw new AssertionError("Sampling needs no splits.");
    }

    @Override
    public SplitReader.Factory readerFactory() {
      throw new AssertionError("Sampling needs no task's reader.");
    }
  }

  private record LakeFile(Lake lake, int number) implements SampleRegion {
    @Override
    public long bytes() {
      return FILE_BYTES;
    }

    @Override
    public long grain() {
      return RowFormat.UNSPLITTABLE;
    }

    @Override
    public RowReader probe(long start, long length, Row row) {
      throw new AssertionError("This file cannot be cut.");
    }

    @Override
    public RowReader open(Row row) {
      lake.opened.add(number);
      Iterator<String> keys = lake.files.get(number).iterator();
      return new RowReader() {
        @Override
        public boolean next() {
          boolean more = keys.hasNext();
          if (more) {
            row.setString(0, keys.next());
          }
          return more;
        }

        @Override
        public void close() {}
      };
    }
  }
}
