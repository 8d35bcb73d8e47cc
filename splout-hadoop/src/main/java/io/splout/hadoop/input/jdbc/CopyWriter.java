package io.splout.hadoop.input.jdbc;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes the copy of a table or a query: an Avro file, so that it can be split, with one byte
 * string for each row. That holds, for each value, the number of its {@link ValueForm} and its
 * bytes.
 */
final class CopyWriter implements Closeable {
  /** The number that stands for a null, which has no bytes. */
  static final int NULL = -1;

  /** The key, in the file's metadata, of what error messages call these rows. */
  static final String ORIGIN = "splout.origin";

  /** The sampler reads whole blocks, so small ones give it more places for the same work. */
  private static final int BLOCK_BYTES = 16 << 10;

  private static final int BYTES_BETWEEN_REPORTS = 1 << 18;

  private final DataFileWriter<ByteBuffer> file;
  private final ByteArrayOutputStream row = new ByteArrayOutputStream();
  private final BinaryEncoder values = EncoderFactory.get().binaryEncoder(row, null);
  private final Runnable onProgress;
  private long unreportedBytes;

  CopyWriter(OutputStream out, String origin, Runnable onProgress) throws IOException {
    this.onProgress = onProgress;
    Schema bytes = Schema.create(Schema.Type.BYTES);
    file = new DataFileWriter<>(new GenericDatumWriter<ByteBuffer>(bytes));
    file.setFlushOnEveryBlock(false);
    file.setMeta(ORIGIN, origin).setSyncInterval(BLOCK_BYTES).create(bytes, out);
  }

  void addNull() throws IOException {
    values.writeInt(NULL);
  }

  void add(ValueForm form, @Nullable String text) throws IOException {
    add(form, text == null ? null : text.getBytes(StandardCharsets.UTF_8));
  }

  void add(ValueForm form, byte @Nullable [] bytes) throws IOException {
    if (bytes == null) {
      addNull();
    } else {
      add(form, bytes, 0, bytes.length);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  void add(ValueForm form, byte[] bytes, int start, int length) throws IOException {
    values.writeInt(form.ordinal());
    values.writeBytes(bytes, start, length);
  }

  void endRow() throws IOException {
    values.flush();
    file.append(ByteBuffer.wrap(row.toByteArray()));
    unreportedBytes += row.size();
    row.reset();
    if (unreportedBytes >= BYTES_BETWEEN_REPORTS) {
      unreportedBytes = 0;
      onProgress.run();
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
