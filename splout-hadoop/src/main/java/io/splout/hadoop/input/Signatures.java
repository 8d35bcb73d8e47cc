package io.splout.hadoop.input;

import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.compression.Compression;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Recognises a file's format by its first bytes. */
public final class Signatures {
  private static final int HEAD = 256;
  private static final Pattern JSON_START =
      Pattern.compile("(\u00ef\u00bb\u00bf)?\\s*(\\[\\s*)?\\{\\s*\"[^\\t\\n]*(\\n|$)");

  private Signatures() {}

  /** Returns the format of a file, which is text if the file begins like no other format. */
  public static InputType of(Path file, Configuration conf) throws IOException {
    byte[] head = head(file, conf);
    Compression compression = Compression.of(file, conf);
    if (compression == Compression.NONE || binary(head).isPresent()) {
      return of(head);
    }
    try (InputStream in = compression.open(file, conf)) {
      return of(in.readNBytes(HEAD)) == InputType.JSON ? InputType.JSON : InputType.TEXT;
    } catch (IOException e) {
      // The reader of text will meet the same fault, and explain it.
      return InputType.TEXT;
    }
  }

  static InputType of(byte[] head) {
    boolean json = JSON_START.matcher(new String(head, StandardCharsets.ISO_8859_1)).lookingAt();
    return binary(head).orElse(json ? InputType.JSON : InputType.TEXT);
  }

  static byte[] head(Path file, Configuration conf) throws IOException {
    try (InputStream in = file.getFileSystem(conf).open(file)) {
      return in.readNBytes(HEAD);
    }
  }

  /** Returns the binary format that begins with these bytes, if there is one. */
  public static Optional<InputType> binary(byte[] head) {
    String start = new String(head, 0, Math.min(HEAD, head.length), StandardCharsets.ISO_8859_1);
    if (start.startsWith("SEQ\6")) {
      return Optional.of(start.contains("cascading.") ? InputType.CASCADING : InputType.TUPLE);
    } else if (start.startsWith("Obj\1")) {
      return Optional.of(InputType.AVRO);
    } else if (isText(start)) {
      return Optional.empty();
    } else if (start.startsWith("PAR1") || start.startsWith("PARE")) {
      return Optional.of(InputType.PARQUET);
    }
    return start.startsWith("ORC") ? Optional.of(InputType.ORC) : Optional.empty();
  }

  /** Text can begin with "ORC" or "PAR1" too. The bytes 1 to 3 are Hive's field separators. */
  static boolean isText(String start) {
    return start
        .chars()
        .allMatch(c -> c >= ' ' || c == '\t' || c == '\n' || c == '\r' || (c >= 1 && c <= 3));
  }
}
