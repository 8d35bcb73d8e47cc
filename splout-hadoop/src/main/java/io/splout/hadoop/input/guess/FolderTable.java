package io.splout.hadoop.input.guess;

import io.splout.cli.FileOptions;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.input.TableFolders;
import io.splout.hadoop.input.text.HeaderNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A file or a subfolder that is a table of its own, in a folder of several tables. */
final class FolderTable implements TableGuess {
  /** A folder with more entries than this holds the parts of one table. */
  private static final int MOST_TABLES = 200;

  private static final Pattern NOT_DATA =
      Pattern.compile("(?i)[._].*|~\\$.*|(readme|licen[cs]e)\\b.*");

  /** Matches what tells the parts of one table apart: numbers, dates and random ids. */
  private static final Pattern SERIAL = Pattern.compile("[0-9a-f]*[0-9][0-9a-f]*|[-_]");

  private final String path;
  private final FileOptions given;
  private final Dialect dialect;
  private final Configuration conf;
  private final FileGuess file;
  private @Nullable List<String> columnNames;

  private FolderTable(String path, FileOptions given, Dialect dialect, Configuration conf)
      throws IOException {
    this.path = path;
    this.given = given;
    this.dialect = dialect;
    this.conf = conf;
    file = new FileGuess(path, given.forOneTable(List.of(), List.of()), conf);
  }

  /**
   * Lists a folder's tables, or nothing if the input is one table. It is one if its entries are
   * named like parts, or if they all have much the same columns.
   */
  static List<TableGuess> allOf(
      String input, FileOptions given, Dialect dialect, Configuration conf, Consumer<String> notes)
      throws IOException {
    Path folder = new Path(input);
    FileSystem fileSystem = PlainFiles.fileSystem(folder, conf);
    if (given.schema != null
        || given.noHeader
        || given.table != null
        || !TableFolders.isFolder(fileSystem, folder)
        || TableFolders.lakeType(fileSystem, folder).isPresent()) {
      return List.of();
    }
    Map<Boolean, List<Path>> byIsData =
        PlainFiles.list(fileSystem, folder).stream()
            .filter(entry -> !NOT_DATA.matcher(entry.getPath().getName()).matches())
            .collect(
                Collectors.partitioningBy(
                    entry -> entry.isDirectory() || FileTypes.byName(entry.getPath()).isPresent(),
                    Collectors.mapping(FileStatus::getPath, Collectors.toList())));
    List<Path> entries = byIsData.getOrDefault(true, List.of());
    boolean hasLake = false;
    for (Path entry : entries.subList(0, Math.min(entries.size(), MOST_TABLES))) {
      hasLake |= TableFolders.lakeType(fileSystem, entry).isPresent();
    }
    if (!hasLake && areNamedLikeParts(entries)) {
      return List.of();
    }
    List<TableGuess> tables = new ArrayList<>();
    for (Path entry : entries) {
      tables.add(new FolderTable(entry.toString(), given, dialect, conf));
    }
    if (!hasLake && haveLikeColumns(tables)) {
      notes.accept(
          "The files have much the same columns, so they are read as one table. To keep them apart, describe each by itself, and join the descriptors.");
      return List.of();
    }
    byIsData
        .getOrDefault(false, List.of())
        .forEach(
            other ->
                notes.accept(
                    "Left out %s, since its extension is not that of a data file."
                        .formatted(other.getName())));
    return tables;
  }

  private static boolean areNamedLikeParts(List<Path> entries) {
    return entries.size() > MOST_TABLES
        || entries.stream().anyMatch(entry -> entry.getName().contains("="))
        || entries.stream()
                .map(entry -> SERIAL.matcher(FileTypes.stem(entry)).replaceAll(""))
                .distinct()
                .count()
            < 2;
  }

  /** Allows for columns that were added to some files later. */
  private static boolean haveLikeColumns(List<TableGuess> tables) throws IOException {
    Set<String> inAny = new HashSet<>();
    for (TableGuess table : tables) {
      inAny.addAll(folded(table));
    }
    Set<String> inAll = new HashSet<>(inAny);
    for (TableGuess table : tables) {
      inAll.retainAll(folded(table));
    }
    return 2 * inAll.size() > inAny.size();
  }

  private static List<String> folded(TableGuess table) throws IOException {
    return table.columnNames().stream().map(HeaderNames::fold).toList();
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public List<String> columnNames() throws IOException {
    if (columnNames == null) {
      columnNames = file.columnNames(dialect);
    }
    return columnNames;
  }

  @Override
  public long bytes() {
    return file.bytes();
  }

  @Override
  public Described describe(List<String> key, Consumer<String> notes) throws IOException {
    return new FileGuess(path, given.forOneTable(key, columnNames()), conf).table(dialect, notes);
  }
}
