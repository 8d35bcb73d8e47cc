package io.splout.server.sql.postgres.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SizeLimits;
import io.splout.server.sql.postgres.value.TextFormat;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Functions on bytea, and those that convert between bytea and text. */
final class BytesRoutines {
  private static final Base64.Encoder BASE64 = Base64.getEncoder();
  private static final int BASE64_LINE_BYTES = 57;
  private static final Pattern BASE64_SPACES = Pattern.compile("[ \\t\\n\\r]");

  private BytesRoutines() {}

  static void addTo(Map<String, Routine> all) {
    all.put(
        "md5", in -> md5(in.value(0) instanceof String text ? text.getBytes(UTF_8) : in.bytes(0)));
    all.put("encode", in -> encode(in.bytes(0), in.text(1)));
    all.put("decode", in -> decode(in.text(0), in.text(1)));
    all.put("join_bytes", in -> join(in.bytes(0), in.bytes(1)));
  }

  private static String md5(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(bytes));
    } catch (NoSuchAlgorithmException missing) {
      throw PgError.unsupported("md5 on a Java without that digest", -1);
    }
  }

  private static String encode(byte[] bytes, String format) {
    StringBuilder out = new StringBuilder();
    switch (format.toLowerCase(Locale.ROOT)) {
      case "hex" -> {
        SizeLimits.requireBytes(2L * bytes.length);
        HexFormat.of().formatHex(out, bytes);
      }
      case "base64" -> {
        for (int start = 0; start < bytes.length; start += BASE64_LINE_BYTES) {
          int end = Math.min(start + BASE64_LINE_BYTES, bytes.length);
          out.append(BASE64.encodeToString(Arrays.copyOfRange(bytes, start, end)));
          SizeLimits.requireBytes(
              out.append(end - start == BASE64_LINE_BYTES ? "\n" : "").length());
        }
      }
      case "escape" -> {
        for (byte b : bytes) {
          if (b <= 0) {
            out.append('\\').append(b >> 6 & 3).append(b >> 3 & 7).append(b & 7);
          } else {
            out.append((char) b).append(b == '\\' ? "\\" : "");
          }
          SizeLimits.requireBytes(out.length());
        }
      }
      default -> throw unknownEncoding(format);
    }
    return out.toString();
  }

  private static byte[] decode(String text, String format) {
    return switch (format.toLowerCase(Locale.ROOT)) {
      case "hex" -> TextFormat.readHex(text);
      case "base64" -> decodeBase64(BASE64_SPACES.matcher(text).replaceAll(""));
      case "escape" -> TextFormat.readEscaped(text);
      default -> throw unknownEncoding(format);
    };
  }

  private static byte[] decodeBase64(String digits) {
    if (digits.length() % 4 != 0) {
      throw Operands.invalid("invalid base64 end sequence");
    }
    try {
      return Base64.getDecoder().decode(digits);
    } catch (IllegalArgumentException malformed) {
      throw Operands.invalid("invalid symbol found while decoding base64 sequence");
    }
  }

  private static PgError unknownEncoding(String format) {
    return Operands.invalid("unrecognized encoding: \"%.100s\"".formatted(format));
  }

  private static byte[] join(byte[] first, byte[] second) {
    SizeLimits.requireBytes((long) first.length + second.length);
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }
}
