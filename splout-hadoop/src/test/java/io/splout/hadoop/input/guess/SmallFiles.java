package io.splout.hadoop.input.guess;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Writes the small text files whose headers and dialects the tests guess. */
final class SmallFiles {
  private SmallFiles() {}

  /** In {@code text}, a slash stands for a line break. */
  static FileStatus write(java.nio.file.Path folder, String text) throws IOException {
    java.nio.file.Path file = Files.createTempFile(folder, "table", ".csv");
    Files.writeString(file, text.replace('/', '\n') + "\n");
    return new FileStatus(Files.size(file), false, 1, 1, 0, new Path(file.toUri()));
  }
}
