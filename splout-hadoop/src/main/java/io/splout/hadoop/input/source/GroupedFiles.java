package io.splout.hadoop.input.source;

import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.Constant;
import io.splout.hadoop.input.FileGroup;
import io.splout.hadoop.input.FileRegion;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.ReadSettings;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.SampleRegion;
import io.splout.hadoop.input.SourceColumns;
import io.splout.hadoop.input.Split;
import io.splout.hadoop.input.SplitReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The splitting, sampling and reading that all sources share whose rows are ranges of files. */
public abstract class GroupedFiles implements RowSource {
  /** A {@link FileGroup} together with the format that reads its files. */
  public record Group(
      ReadSettings settings, List<Constant> constants, RowFormat format, List<FileStatus> files) {}

  /**
   * The detail of a split. {@code settingsIndex} is a position in the list that {@link Readers}
   * has.
   */
  record Range(int settingsIndex, List<Constant> constants, long start) {}

  /** Lists each way of reading once, because thousands of splits may share it. */
  record Readers(List<ReadSettings> allSettings) implements SplitReader.Factory {
    @Override
    public SplitReader create(Configuration conf) {
      FileFormats formats = new FileFormats(conf);
      return (split, row) -> {
        Range range = split.detailAs(Range.class);
        Piece piece = new Piece(new Path(split.files().get(0)), range.start(), split.bytes());
        return formats
            .of(allSettings.get(range.settingsIndex()), range.constants())
            .open(piece, row);
      };
    }
  }

  private final Configuration conf;
  private final List<Group> groups = new ArrayList<>();
  private final Map<ReadSettings, Integer> allSettings = new LinkedHashMap<>();

  /** {@code inferred} says that the table declares no schema. */
  protected GroupedFiles(
      List<FileGroup> listed, boolean inferred, FileFormats formats, Configuration conf) {
    this.conf = conf;
    for (FileGroup group : listed) {
      ReadSettings settings = group.settings().withInferred(inferred);
      allSettings.putIfAbsent(settings, allSettings.size());
      RowFormat format = formats.of(settings, group.constants());
      groups.add(new Group(settings, group.constants(), format, group.files()));
    }
  }

  /** Says what an error message should call a group that has no file to name. */
  protected abstract String origin();

  public List<Group> groups() {
    return List.copyOf(groups);
  }

  @Override
  public List<SourceColumns> columns() {
    return groups.stream().map(this::columnsOf).toList();
  }

  private SourceColumns columnsOf(Group group) {
    boolean namedByRows = group.settings().type() == InputType.JSON;
    return new SourceColumns(
        group.files().isEmpty() ? origin() : group.files().get(0).getPath().toString(),
        group.settings().columns(),
        group.constants().stream().map(Constant::column).toList(),
        group.files().stream()
            .map(file -> new SourceColumns.InFile(file, group.format(), namedByRows))
            .toList());
  }

  @Override
  public long bytes() {
    return groups.stream()
        .flatMap(group -> group.files().stream())
        .mapToLong(FileStatus::getLen)
        .sum();
  }

  @Override
  public List<Split> splits(long maxBytes) {
    List<Split> splits = new ArrayList<>();
    for (Group group : groups) {
      int settingsIndex = Objects.requireNonNull(allSettings.get(group.settings()));
      for (FileStatus file : group.files()) {
        for (Piece piece : group.format().split(file.getPath(), file.getLen(), maxBytes)) {
          Range range = new Range(settingsIndex, group.constants(), piece.start());
          splits.add(Split.of(piece.length(), List.of(piece.file().toString()), range));
        }
      }
    }
    return splits;
  }

  @Override
  public List<String> hosts(Split split) throws IOException {
    Path file = new Path(split.files().get(0));
    long start = split.detailAs(Range.class).start();
    return new Piece(file, start, split.bytes()).hosts(conf);
  }

  @Override
  public List<SampleRegion> sampleRegions() {
    List<SampleRegion> regions = new ArrayList<>();
    for (Group group : groups) {
      for (FileStatus file : group.files()) {
        regions.add(new FileRegion(file.getPath(), file.getLen(), group.format()));
      }
    }
    return regions;
  }

  @Override
  public SplitReader.Factory readerFactory() {
    return new Readers(List.copyOf(allSettings.keySet()));
  }
}
