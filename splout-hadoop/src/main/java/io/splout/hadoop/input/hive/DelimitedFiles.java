package io.splout.hadoop.input.hive;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.ReadSettings;
import io.splout.hadoop.input.RecordFiles;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.Utf8;
import io.splout.hadoop.input.compression.Compression;
import io.splout.hadoop.input.text.TextFile;
import io.splout.schema.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.LineRecordReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads text by the rules of Hive's LazySimpleSerDe. Unlike in a TEXT input, every line is a row,
 * missing fields are null, a header is skipped without being read, and the escapes are Hive's.
 */
public final class DelimitedFiles implements RecordFiles {
  private static final int LONGEST_LINE = 16 << 20;
  private static final int LONGEST_DECIMAL = 100;
  private static final int NO_BYTE = 256;

  private final TextSpec spec;
  private final List<FileColumn> columns;
  private final Configuration conf;

  public DelimitedFiles(ReadSettings settings, Configuration conf) {
    spec = settings.textSpec();
    columns = settings.columns();
    this.conf = new Configuration(conf);
    // If this setting were kept, Hadoop would silently drop longer lines.
    this.conf.unset(org.apache.hadoop.mapreduce.lib.input.LineRecordReader.MAX_LINE_LENGTH);
  }

  @Override
  public List<FileColumn> columns(Path file) {
    return columns;
  }

  @Override
  public long grain(Path file) {
    if (spec.skipLines() > 1) {
      // A split could fall within a header of several lines, so such a file is read whole.
      return RowFormat.UNSPLITTABLE;
    }
    Compression compression = Compression.of(file, conf);
    if (compression == Compression.NONE) {
      return TextFile.PLAIN_GRAIN;
    }
    return compression == Compression.BZIP2 ? TextFile.COMPRESSED_GRAIN : RowFormat.UNSPLITTABLE;
  }

  @Override
  public Cursor open(Piece piece, List<FileColumn> wanted) throws IOException {
    return new Lines(piece, wanted.stream().mapToInt(columns::indexOf).toArray());
  }

  private LineRecordReader openLines(Piece piece) throws IOException {
    Path file = piece.file();
    Compression compression = Compression.of(file, conf);
    if (piece.start() == 0
        && piece.end() >= file.getFileSystem(conf).getFileStatus(file).getLen()) {
      return new LineRecordReader(compression.open(file, conf), 0, Long.MAX_VALUE, conf);
    }
    if (compression == Compression.BZIP2) {
      Compression.checkSplitBzip2(file, conf);
    } else if (piece.start() == 0) {
      // Opening a file checks that its content agrees with its name.
      compression.open(file, conf).close();
    }
    return new LineRecordReader(
        conf, new FileSplit(file, piece.start(), piece.length(), new String[0]));
  }

  private final class Lines implements Cursor {
    private final Path file;
    private final int[] wanted;
    private final LineRecordReader reader;
    private final LongWritable offset = new LongWritable();
    private final CharsetDecoder decoder = Charset.forName(spec.encoding()).newDecoder();
    private final byte separator = (byte) spec.separator();
    private final int escape = spec.escape() == TextSpec.NONE ? NO_BYTE : spec.escape();
    private final byte[] nullText =
        Objects.requireNonNullElse(spec.nullString(), "\\N").getBytes(StandardCharsets.UTF_8);
    private final int[] ends = new int[columns.size()];
    private final Text line =
        new Text() {
          @Override
          public void append(byte[] bytes, int start, int length) {
            if (getLength() > LONGEST_LINE) {
              throw SploutException.badInput(
                  "%s has a line longer than the limit of %d MB. Check that the file is text."
                      .formatted(file, LONGEST_LINE >> 20));
            }
            super.append(bytes, start, length);
          }
        };
    private int headerLines;
    private int count;

    Lines(Piece piece, int[] wanted) throws IOException {
      this.wanted = wanted;
      file = piece.file();
      headerLines = piece.start() == 0 ? spec.skipLines() : 0;
      reader = openLines(piece);
    }

    @Override
    public boolean next() throws IOException {
      while (headerLines > 0 && reader.next(offset, line)) {
        headerLines--;
      }
      if (!reader.next(offset, line)) {
        return false;
      }
      if (!decoder.charset().equals(StandardCharsets.UTF_8)) {
        transcode();
      }
      cut(line.getBytes(), line.getLength());
      return true;
    }

    private void transcode() {
      try {
        line.set(decoder.decode(ByteBuffer.wrap(line.getBytes(), 0, line.getLength())).toString());
      } catch (CharacterCodingException e) {
        throw SploutException.badInput(
            "%s, the line at byte %d, is not %s. Correct the table's 'serialization.encoding'."
                .formatted(file, offset.get(), spec.encoding()));
      }
    }

    private void cut(byte[] bytes, int length) {
      count = 0;
      int at = 0;
      while (count < ends.length && at <= length) {
        if (at == length || bytes[at] == separator) {
          ends[count++] = at++;
        } else {
          at += bytes[at] == escape && at + 1 < length ? 2 : 1;
        }
      }
    }

    @Override
    public @Nullable Object get(int column) {
      int field = wanted[column];
      if (field >= count) {
        return null;
      }
      byte[] bytes = line.getBytes();
      int start = field == 0 ? 0 : ends[field - 1] + 1;
      int end = ends[field];
      if (Arrays.equals(bytes, start, end, nullText, 0, nullText.length)) {
        return null;
      }
      Utf8 text =
          escape == NO_BYTE ? new Utf8(bytes, start, end - start) : unescape(bytes, start, end);
      FileColumn described = columns.get(field);
      if (described.type() == ColumnType.BYTES && start == end) {
        return new byte[0];
      }
      return described.kind() == FileColumn.Kind.EXACT ? decimal(text) : text;
    }

    private Utf8 unescape(byte[] bytes, int start, int end) {
      byte[] plain = new byte[end - start];
      int length = 0;
      int at = start;
      while (at < end) {
        byte value = bytes[at++];
        if (value == escape && at < end) {
          value =
              switch (bytes[at++]) {
                case 'n' -> '\n';
                case 'r' -> '\r';
                default -> bytes[at - 1];
              };
        }
        plain[length++] = value;
      }
      return new Utf8(plain, 0, length);
    }

    /**
     * Parses a decimal. Text that is not a number is returned as it is, to be refused as a bad row.
     */
    private static Object decimal(Utf8 text) {
      try {
        return text.length() > LONGEST_DECIMAL ? text : new BigDecimal(text.toString().strip());
      } catch (NumberFormatException e) {
        return text;
      }
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
