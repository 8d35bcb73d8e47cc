package io.splout.hadoop.generate.job;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.splout.error.SploutException;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.input.BadRowException;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * The bad rows of a build. Each batch of the input leaves its own in a file named BATCH-COUNT, so a
 * second attempt adds nothing, a listing gives the total, and the names sort in input order.
 */
final class Rejects {
  /** The number of the replicated tables' batch, which the client reads before any mapper runs. */
  static final int CLIENT_BATCH = 0;

  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+@-]");
  private static final int BYTE_ORDER_MARK = 0xFEFF;

  private record Reject(String file, long line, String reason, String text, String message) {
    void write(DataOutput output) throws IOException {
      output.writeLong(line);
      for (String field : List.of(file, reason, text, message)) {
        Text.writeString(output, field);
      }
    }

    static Reject read(DataInput input) throws IOException {
      long line = input.readLong();
      return new Reject(
          Text.readString(input),
          line,
          Text.readString(input),
          Text.readString(input),
          Text.readString(input));
    }
  }

  private final FileSystem fileSystem;
  private final Path folder;
  private final int limit;

  Rejects(Configuration conf, Path work, int limit) throws IOException {
    folder = new Path(work, "rejects");
    fileSystem = PlainFiles.fileSystem(folder, conf);
    this.limit = limit;
  }

  /** Starts the bad rows of a batch. {@code task} is null in the client. */
  Part part(int batch, @Nullable TaskAttemptContext task) {
    return new Part(batch, task);
  }

  /** Holds the bad rows that one task attempt found. They count only after {@link #commit}. */
  final class Part {
    private final int batch;
    private final @Nullable TaskAttemptContext task;
    private final Path draft = new Path(folder.getParent(), "rejects-" + UUID.randomUUID());
    private @Nullable DataOutputStream output;
    private @Nullable Path lastFile;
    private long count;

    private Part(int batch, @Nullable TaskAttemptContext task) {
      this.task = task;
      this.batch = batch;
    }

    /** Refuses the input once this batch alone is past the limit. */
    void add(BadRowException bad) throws IOException {
      if (output == null) {
        output = new DataOutputStream(new BufferedOutputStream(fileSystem.create(draft)));
      }
      new Reject(bad.file().toString(), line(bad), bad.reason(), bad.rawText(), bad.getMessage())
          .write(output);
      if (++count > limit) {
        commit();
        check();
      }
    }

    /** Finding the first line in a file means reading up to the piece, which can take long. */
    private long line(BadRowException bad) {
      if (task == null || bad.file().equals(lastFile)) {
        return bad.line();
      }
      lastFile = bad.file();
      try (Heartbeat unused = new Heartbeat(task)) {
        return bad.line();
      }
    }

    void commit() throws IOException {
      if (output != null) {
        output.close();
        fileSystem.mkdirs(folder);
        Path file = new Path(folder, String.format(Locale.ROOT, "%010d-%d", batch, count));
        if (!fileSystem.rename(draft, file) && !fileSystem.exists(file)) {
          throw new IOException("Could not rename " + draft + " to " + file);
        }
      }
    }

    /** Closes the uncommitted file, which is deleted later with the work folder. */
    void release() {
      IOUtils.closeStream(output);
    }
  }

  /** Returns how many rows were rejected so far, or fails with the first if they are too many. */
  long check() throws IOException {
    List<Path> parts = parts();
    long count = parts.stream().mapToLong(Rejects::rowsIn).sum();
    if (count <= limit) {
      return count;
    }
    try (DataInputStream input = fileSystem.open(parts.get(0))) {
      String first = Reject.read(input).message();
      throw SploutException.badInput(
          limit == 0
              ? first
              : "There are more bad rows than the %d that 'maxBadRows' allows. The first: %s"
                  .formatted(limit, first));
    }
  }

  /** Writes all of them as CSV. The byte-order mark is how spreadsheets know UTF-8. */
  void write(Path file) throws IOException {
    try (Writer text = new OutputStreamWriter(fileSystem.create(file), StandardCharsets.UTF_8);
        CsvWriter csv = CsvWriter.builder().quoteStrategy(QuoteStrategies.ALWAYS).build(text)) {
      text.write(BYTE_ORDER_MARK);
      csv.writeRecord("file", "line", "reason", "text");
      for (Path part : parts()) {
        try (DataInputStream input = fileSystem.open(part)) {
          for (long left = rowsIn(part); left > 0; left--) {
            Reject row = Reject.read(input);
            csv.writeRecord(
                defuseFormula(row.file()),
                Long.toString(row.line()),
                defuseFormula(row.reason()),
                defuseFormula(row.text()));
          }
        }
      }
    }
  }

  /** Puts an apostrophe before a cell that a spreadsheet would run as a formula. */
  private static String defuseFormula(String cell) {
    return FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
  }

  private List<Path> parts() throws IOException {
    return PlainFiles.list(fileSystem, folder).stream().map(FileStatus::getPath).toList();
  }

  private static long rowsIn(Path part) {
    return Long.parseLong(part.getName().substring(part.getName().indexOf('-') + 1));
  }
}
