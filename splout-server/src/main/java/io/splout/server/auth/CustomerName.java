package io.splout.server.auth;

import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Names the holder of a customer's token. Different subjects get different names, and no name is
 * that of another kind of caller. A name is short and has one line, so it is safe in a log.
 */
final class CustomerName {
  private static final int LONGEST_SUBJECT = 100;
  private static final Pattern ESCAPED = Pattern.compile("[%\\p{C}\\p{Zl}\\p{Zp}]");

  private CustomerName() {}

  /**
   * @param signedText the token's header and claims, which name a token that has no subject
   */
  static String of(@Nullable String subject, String signedText) {
    if (subject == null) {
      return "token:" + shortDigest(signedText);
    }
    String text = ESCAPED.matcher(subject).replaceAll(found -> escape(found.group()));
    if (text.codePointCount(0, text.length()) > LONGEST_SUBJECT) {
      String start = text.substring(0, text.offsetByCodePoints(0, LONGEST_SUBJECT));
      return "customer:" + start + "#" + shortDigest(text);
    }
    return "customer:" + text;
  }

  /** Each UTF-16 unit takes exactly four digits, so a digit after it cannot be read as its own. */
  private static String escape(String character) {
    return character
        .chars()
        .mapToObj(unit -> "%%%04X".formatted(unit))
        .collect(Collectors.joining());
  }

  private static String shortDigest(String text) {
    return HexFormat.of().formatHex(Credentials.digest(text), 0, 8);
  }
}
