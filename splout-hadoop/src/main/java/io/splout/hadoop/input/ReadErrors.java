package io.splout.hadoop.input;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.compression.Compression;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The errors that the readers of several formats have in common. */
public final class ReadErrors {
  private ReadErrors() {}

  /** Refuses a column of the type VARIANT. {@code column} begins the message. */
  public static SploutException variant(String column) {
    return SploutException.badInput(
        column
            + " holds a VARIANT, which cannot be read. Write it as JSON text, or declare a 'schema' without it.");
  }

  /** Explains why a file could not be read as {@code type}, and what it seems to be instead. */
  public static SploutException unreadable(
      Path file, InputType type, Configuration conf, Throwable cause) {
    String problem = cause.getMessage();
    if (cause instanceof EOFException) {
      problem = "it ends too soon";
    } else if (problem == null || cause instanceof LinkageError) {
      problem = cause.toString();
    }
    String line = problem.lines().findFirst().orElse("").replaceAll("\\p{Cc}", "?").strip();
    return new SploutException(
        ErrorCode.BAD_INPUT,
        "Cannot read %s as %s: %s.%s"
            .formatted(file, type, line.replaceFirst("\\.$", ""), remedy(file, type, conf, cause)),
        cause);
  }

  private static String remedy(Path file, InputType type, Configuration conf, Throwable cause) {
    if (cause instanceof LinkageError) {
      return " Its compression may be one that is not installed: write it with another.";
    }
    byte[] head;
    try {
      head = Signatures.head(file, conf);
    } catch (IOException e) {
      // The file cannot be reached at all, and the first failure says why.
      return "";
    }
    String start = new String(head, StandardCharsets.ISO_8859_1);
    if (head.length == 0) {
      return " The file is empty: remove it, or copy it again.";
    }
    InputType seems = Signatures.of(head);
    if (seems == InputType.TEXT && !Signatures.isText(start)) {
      return Compression.ofContent(head)
          .map(compression -> " The file is %s: unpack it.".formatted(compression))
          .orElse(" It does not begin as such files do: check 'inputType' and 'paths'.");
    }
    return seems == type
        ? " It may be cut short or damaged: copy it again."
        : " It seems to be %s: set 'inputType' to that.".formatted(seems);
  }
}
