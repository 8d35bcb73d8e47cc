package io.splout.hadoop.generate.shard;

import io.splout.manifest.TimestampForm;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How one value in a timestamp column is spelled. */
public enum TimestampKind {
  LOCAL,
  UTC_WHOLE_SECOND,
  UTC_WITH_FRACTION,

  /** The value has a year outside 0000 to 9999, or is not spelled as the inputs spell a time. */
  OTHER;

  private static final int DATE_LENGTH = "2026-01-31".length();
  private static final int WHOLE_SECOND_LENGTH = "2026-01-31T09:30:00Z".length();
  private static final Pattern CANONICAL =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\dT([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d"
              + "((\\.\\d{0,8}[1-9])?|(\\.(\\d{3}){1,3}(?<!000))?Z)");

  /** Returns the kind that by itself gives a column this form, or no form. */
  static TimestampKind typicalOf(@Nullable TimestampForm form) {
    if (form == null) {
      return OTHER;
    }
    return switch (form) {
      case LOCAL -> LOCAL;
      case UTC_SECONDS -> UTC_WHOLE_SECOND;
      case UTC -> UTC_WITH_FRACTION;
    };
  }

  /** Classifies a value from an input, which is known to be a well-spelled time. */
  static TimestampKind ofInput(byte[] text, int offset, int length) {
    if (text[offset] == '+' || text[offset] == '-') {
      return OTHER;
    }
    if (text[offset + length - 1] != 'Z') {
      return LOCAL;
    }
    return length == WHOLE_SECOND_LENGTH ? UTC_WHOLE_SECOND : UTC_WITH_FRACTION;
  }

  /** Classifies a value that a descriptor's statement may have written, which can be anything. */
  static TimestampKind ofAny(Object value) {
    if (!(value instanceof String text) || !CANONICAL.matcher(text).matches()) {
      return OTHER;
    }
    try {
      LocalDate.parse(text.substring(0, DATE_LENGTH));
      return ofInput(text.getBytes(StandardCharsets.UTF_8), 0, text.length());
    } catch (DateTimeParseException e) {
      return OTHER;
    }
  }
}
