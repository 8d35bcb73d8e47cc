package io.splout.hadoop.input.text;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.compression.Compression;
import io.splout.hadoop.input.text.Records.BrokenException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.LineRecordReader;

/** A text file's records, whole or by the piece, with its compression and encoding undone. */
public record TextFile(Path path, TextSpec spec, Compression compression, Configuration conf) {
  /** The {@link RowFormat#grain} of text that is not compressed. */
  public static final long PLAIN_GRAIN = 8 << 10;

  /** The grain of bzip2, whose blocks hold up to 900 KB. */
  public static final long COMPRESSED_GRAIN = 1 << 20;

  long grain() {
    if (!marksAreFoundInRawBytes()) {
      return RowFormat.UNSPLITTABLE;
    }
    if (compression == Compression.NONE) {
      return PLAIN_GRAIN;
    }
    return compression == Compression.BZIP2 && !rowsSpanLines() && spec.skipLines() == 0
        ? COMPRESSED_GRAIN
        : RowFormat.UNSPLITTABLE;
  }

  boolean rowsSpanLines() {
    return spec.quotes() != TextSpec.NONE || spec.escape() != TextSpec.NONE;
  }

  /**
   * Whether line breaks, separators, quotes and escapes can be found without decoding the file.
   * That is so in UTF-8, and in one-byte encodings that write those characters as UTF-8 does.
   */
  private boolean marksAreFoundInRawBytes() {
    Charset charset = charset();
    String marks = "\r\n" + spec.separator() + spec.quotes() + spec.escape() + spec.quoteEscape();
    return charset.equals(StandardCharsets.UTF_8)
        || (charset.canEncode()
            && charset.newEncoder().maxBytesPerChar() == 1
            && charset.encode(marks).equals(StandardCharsets.UTF_8.encode(marks)));
  }

  Charset charset() {
    return Charset.forName(spec.encoding());
  }

  public Records records() throws IOException {
    return records(new Piece(path, 0, Long.MAX_VALUE));
  }

  public Records records(Piece piece) throws IOException {
    Records records = new Records(TextStreams.asUtf8(bytes(piece), charset()), spec);
    try {
      int left = piece.start() == 0 ? spec.skipLines() : 0;
      while (left-- > 0 && records.nextLine()) {
        checkEncoding(records);
      }
    } catch (IOException | SploutException e) {
      IOUtils.closeStream(records);
      throw e;
    }
    return records;
  }

  /** Refuses a file whose first line shows that it is not text in its encoding. */
  void checkEncoding(Records records) {
    String cause = records.line() == 1 ? ErrorHints.ofEncoding(records) : "";
    if (!cause.isEmpty()) {
      throw SploutException.badInput(path + " cannot be read." + cause);
    }
  }

  private InputStream bytes(Piece piece) throws IOException {
    FileSystem fileSystem = path.getFileSystem(conf);
    long length = fileSystem.getFileStatus(path).getLen();
    if (length == 0) {
      return InputStream.nullInputStream();
    }
    if (compression == Compression.BZIP2 && (piece.start() > 0 || piece.end() < length)) {
      Compression.checkSplitBzip2(path, conf);
      FileSplit split = new FileSplit(path, piece.start(), piece.length(), new String[0]);
      return TextStreams.of(new LineRecordReader(conf, split));
    }
    if (compression != Compression.NONE) {
      return compression.open(path, conf);
    }
    FSDataInputStream in = fileSystem.open(path);
    try {
      if (piece.start() == 0) {
        Compression.checkPlain(path, in);
      }
      RowStarts starts = new RowStarts(in, length, spec, piece.probe());
      long from = starts.after(piece.start());
      long to = starts.after(piece.end());
      if (from > to && !piece.probe()) {
        throw new BrokenException("its quotes leave in doubt where rows begin.");
      }
      return TextStreams.range(in, from, to);
    } catch (IOException | SploutException e) {
      IOUtils.closeStream(in);
      throw e;
    }
  }

  public long linesBefore(Piece piece) throws IOException {
    if (piece.start() == 0) {
      return 0;
    }
    Piece earlier = new Piece(path, 0, piece.start(), piece.probe());
    long count = 0;
    try (Records lines = new Records(bytes(earlier), TextSpec.DEFAULT)) {
      while (lines.next()) {
        count++;
      }
    }
    return count;
  }

  /** Turns a failure to read into an error that names the file, which its cause often does not. */
  public SploutException failure(IOException cause) {
    if (cause instanceof BrokenException) {
      return firstBreak(cause);
    }
    String problem = Objects.requireNonNullElse(cause.getMessage(), "it ends too soon");
    String remedy =
        compression == Compression.NONE
            ? ""
            : " It may be cut short, damaged, or not compressed as its name says: copy it again.";
    return new SploutException(
        ErrorCode.BAD_INPUT, "Cannot read %s: %s.%s".formatted(path, problem, remedy), cause);
  }

  /**
   * Finds the line of a misplaced quote by reading from the start of the file. A task that began in
   * the middle may have been misled by that quote, and may have failed at another line.
   */
  private SploutException firstBreak(IOException seen) {
    try (Records records = records()) {
      try {
        while (records.next()) {
          // The records are read only to reach the fault.
        }
      } catch (BrokenException e) {
        return SploutException.badInput(
            "%s, line %d, %s%s"
                .formatted(
                    path, records.line(), e.getMessage(), ErrorHints.ofEncoding(records.bytes())));
      }
    } catch (BrokenException e) {
      return SploutException.badInput(path + ": " + e.getMessage());
    } catch (IOException e) {
      return failure(e);
    }
    return SploutException.badInput(path + ": " + seen.getMessage());
  }
}
