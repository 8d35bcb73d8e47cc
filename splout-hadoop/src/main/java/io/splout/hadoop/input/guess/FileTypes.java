package io.splout.hadoop.input.guess;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.Signatures;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A file's format, from its extension or else from its first bytes. */
public final class FileTypes {
  private static final Pattern COMPRESSION =
      Pattern.compile("(?i)\\.(gz|bz2|zstd?|xz|lz4|snappy|deflate)$");
  private static final Map<String, InputType> EXTENSIONS =
      Map.of(
          "csv", InputType.TEXT,
          "tsv", InputType.TEXT,
          "txt", InputType.TEXT,
          "parquet", InputType.PARQUET,
          "orc", InputType.ORC,
          "avro", InputType.AVRO,
          "json", InputType.JSON,
          "jsonl", InputType.JSON,
          "ndjson", InputType.JSON);

  private FileTypes() {}

  /** Gives the format that all the files share, and refuses a mixture of formats. */
  public static InputType of(List<FileStatus> files, Configuration conf) throws IOException {
    Map<InputType, Path> found = examples(files, conf);
    if (found.size() > 1) {
      List<String> kinds =
          found.entrySet().stream().map(kind -> kind.getValue() + " is " + kind.getKey()).toList();
      throw SploutException.badInput(
          "The files are of several formats: %s. Name only those that you want, as in 'folder/*.csv'."
              .formatted(String.join(", and ", kinds)));
    }
    return found.keySet().stream().findAny().orElse(InputType.TEXT);
  }

  /**
   * Finds one file of each format. Of the files with no known extension, only the first is opened.
   */
  public static Map<InputType, Path> examples(List<FileStatus> files, Configuration conf)
      throws IOException {
    Map<InputType, Path> found = new EnumMap<>(InputType.class);
    boolean opened = false;
    for (FileStatus file : files) {
      Optional<InputType> named = byName(file.getPath());
      if (named.isPresent()) {
        found.putIfAbsent(named.get(), file.getPath());
      } else if (!opened && file.getLen() > 0) {
        opened = true;
        found.putIfAbsent(Signatures.of(file.getPath(), conf), file.getPath());
      }
    }
    return found;
  }

  public static Optional<InputType> byName(Path file) {
    String name = COMPRESSION.matcher(file.getName()).replaceFirst("").toLowerCase(Locale.ROOT);
    int dot = name.lastIndexOf('.');
    return Optional.ofNullable(dot < 0 ? null : EXTENSIONS.get(name.substring(dot + 1)));
  }

  static boolean isCompressed(Path file) {
    return COMPRESSION.matcher(file.getName()).find();
  }

  /** A file's name without its extensions. */
  static String stem(Path file) {
    return COMPRESSION.matcher(file.getName()).replaceFirst("").replaceFirst("\\.[^.]*$", "");
  }
}
