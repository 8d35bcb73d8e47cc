package io.splout.server.qnode.postgres.wire;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;

/** Checks text as PostgreSQL does: it must be well-formed UTF-8, and must not hold a NUL. */
final class Utf8 {
  private Utf8() {}

  static void require(byte[] bytes, int from, int to) {
    int i = from;
    while (i < to) {
      int length = bytes[i] > 0 ? 1 : sequenceLength(bytes, i, to);
      if (length == 0) {
        throw new PgError(
            SqlState.CHARACTER_NOT_IN_REPERTOIRE,
            "invalid byte sequence for encoding \"UTF8\": 0x%02x".formatted(bytes[i]));
      }
      i += length;
    }
  }

  /** Returns the length of the character of several bytes that starts here, or 0 if none does. */
  private static int sequenceLength(byte[] bytes, int at, int end) {
    int lead = bytes[at] & 0xff;
    int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || length > end - at) {
      return 0;
    }
    int character = lead & (0x7f >> length);
    for (int i = at + 1; i < at + length; i++) {
      if ((bytes[i] & 0xc0) != 0x80) {
        return 0;
      }
      character = (character << 6) | (bytes[i] & 0x3f);
    }
    boolean valid =
        switch (length) {
          case 2 -> true;
          case 3 -> character >= 0x800 && !Character.isSurrogate((char) character);
          default -> Character.isSupplementaryCodePoint(character);
        };
    return valid ? length : 0;
  }
}
