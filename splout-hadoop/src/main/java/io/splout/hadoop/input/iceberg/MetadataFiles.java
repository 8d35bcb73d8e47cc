package io.splout.hadoop.input.iceberg;

import io.splout.error.SploutException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Finds the current metadata file of a table that is given by its path. The newest file need not be
 * the current one, because a commit that a catalog rejects can leave its file behind.
 */
final class MetadataFiles {
  private static final String HINT = "version-hint.text";
  private static final List<String> ENDINGS =
      List.of(".metadata.json", ".gz.metadata.json", ".metadata.json.gz");
  private static final Pattern WRITTEN_FOR_CATALOG = Pattern.compile("\\d{5,}-\\p{XDigit}{8}-.*");
  private static final int CHOICES = 3;
  private static final int LONGEST_HINT = 64;

  private MetadataFiles() {}

  /** {@code path} is a metadata file, a table's folder, or that folder's metadata/. */
  static Path current(Path path, Configuration conf) throws IOException {
    FileSystem fileSystem = path.getFileSystem(conf);
    try {
      if (fileSystem.getFileStatus(path).isFile()) {
        return path;
      }
    } catch (FileNotFoundException e) {
      throw SploutException.badInput(
          "%s does not exist. Give an Iceberg table's folder, or one of its metadata files."
              .formatted(path));
    }
    Path inner = new Path(path, "metadata");
    Path folder = fileSystem.exists(inner) ? inner : path;
    List<String> names =
        Arrays.stream(fileSystem.listStatus(folder))
            .sorted(Comparator.comparingLong(FileStatus::getModificationTime).reversed())
            .map(file -> file.getPath().getName())
            .filter(name -> !name.startsWith(".") && ENDINGS.stream().anyMatch(name::endsWith))
            .toList();
    if (names.isEmpty()) {
      throw SploutException.badInput(
          "%s is not an Iceberg table: it has no metadata/*.metadata.json. Check 'paths' and 'inputType'."
              .formatted(path));
    }
    Optional<String> current =
        names.size() == 1 ? Optional.of(names.get(0)) : byHint(fileSystem, folder, names);
    return new Path(folder, current.orElseThrow(() -> unknown(path, folder, names)));
  }

  /**
   * A table with no catalog commits by creating the next vN.metadata.json, and only then updates
   * the hint. Once a catalog has taken such a table over, the hint is out of date for good.
   */
  private static Optional<String> byHint(FileSystem fileSystem, Path folder, List<String> names)
      throws IOException {
    Path file = new Path(folder, HINT);
    if (names.stream().anyMatch(WRITTEN_FOR_CATALOG.asMatchPredicate())
        || !fileSystem.exists(file)) {
      return Optional.empty();
    }
    String hint;
    try (InputStream in = fileSystem.open(file)) {
      hint = new String(in.readNBytes(LONGEST_HINT), StandardCharsets.UTF_8).strip();
    }
    if (!hint.matches("\\d{1,18}")) {
      return Optional.empty();
    }
    return Stream.iterate(Long.parseLong(hint), version -> version + 1)
        .map(
            version ->
                ENDINGS.stream()
                    .map(ending -> "v" + version + ending)
                    .filter(names::contains)
                    .findFirst())
        .takeWhile(Optional::isPresent)
        .flatMap(Optional::stream)
        .reduce((earlier, later) -> later);
  }

  private static SploutException unknown(Path table, Path folder, List<String> names) {
    return SploutException.badInput(
        "The folder of the Iceberg table %s does not say which of its %d metadata files is current. Give the table's catalog as 'catalogUri' and 'table', or put one metadata file in 'paths'. The newest in %s: %s."
            .formatted(
                table,
                names.size(),
                folder,
                String.join(", ", names.subList(0, Math.min(CHOICES, names.size())))));
  }
}
