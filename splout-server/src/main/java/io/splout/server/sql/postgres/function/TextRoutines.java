package io.splout.server.sql.postgres.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.server.sql.postgres.value.PgArrayBuilder;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SizeLimits;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Functions on text. Positions count characters, and only ASCII letters change their case. */
final class TextRoutines {
  /** A search may compare each character of the text with each one of what it looks for. */
  private static final long MAX_COMPARISONS = 2_000_000_000;

  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*+");

  /** The keywords that cannot be a name everywhere, and that {@code quote_ident} quotes. */
  private static final Set<String> KEYWORDS =
      Set.of(
          """
          all analyse analyze and any array as asc asymmetric authorization between bigint binary bit
          boolean both case cast char character check coalesce collate collation column concurrently
          constraint create cross current_catalog current_date current_role current_schema
          current_time current_timestamp current_user dec decimal default deferrable desc distinct do
          else end except exists extract false fetch float for foreign freeze from full grant greatest
          group grouping having ilike in initially inner inout int integer intersect interval into is
          isnull join lateral leading least left like limit localtime localtimestamp national natural
          nchar none normalize not notnull null nullif numeric offset on only or order out outer
          overlaps overlay placing position precision primary real references returning right row
          select session_user setof similar smallint some substring symmetric table tablesample then
          time timestamp to trailing treat trim true union unique user using values varchar variadic
          verbose when where window with xmlattributes xmlconcat xmlelement xmlexists xmlforest
          xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable
          """
              .split("\\s+"));

  private TextRoutines() {}

  static void addTo(Map<String, Routine> all) {
    all.put("substr", in -> substring(in.text(0), in.int4(1), in.int4(2)));
    all.put("left", in -> left(in.text(0), in.int4(1)));
    all.put("right", in -> right(in.text(0), in.int4(1)));
    all.put("overlay", TextRoutines::overlay);
    all.put("lpad", in -> padding(in) + slice(in.text(0), 0, in.int4(1)));
    all.put("rpad", in -> slice(in.text(0), 0, in.int4(1)) + padding(in));
    all.put("initcap", in -> initcap(in.text(0)));
    all.put("replace", in -> replace(in.text(0), in.text(1), in.text(2)));
    all.put("translate", in -> translate(in.text(0), in.text(1), in.text(2)));
    all.put("repeat", in -> repeat(in.text(0), in.int4(1)));
    all.put("reverse", in -> new StringBuilder(in.text(0)).reverse().toString());
    all.put("split_part", in -> part(split(in.text(0), in.text(1)), in.int4(2)));
    all.put("string_to_array", in -> in.has(0) ? toArray(in) : null);
    all.put("ascii", in -> in.text(0).isEmpty() ? 0 : in.text(0).codePointAt(0));
    all.put("chr", in -> character(in.int4(0)));
    all.put("to_hex", in -> Long.toHexString(in.int8(0)));
    all.put("quote_ident", in -> quoteName(in.text(0)));
    all.put("quote_literal", in -> quoteLiteral(in.text(0)));
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** Returns the characters between two offsets, which may lie outside the text. */
  private static String slice(String text, long from, long to) {
    int start = (int) Math.min(Math.max(from, 0), length(text));
    int end = (int) Math.min(Math.max(to, start), length(text));
    return text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
  }

  private static String substring(String text, long position, long count) {
    if (count < 0) {
      throw new PgError(SqlState.SUBSTRING_ERROR, "negative substring length not allowed");
    }
    return slice(text, position - 1, position - 1 + count);
  }

  private static String left(String text, long count) {
    return slice(text, 0, count < 0 ? length(text) + count : count);
  }

  private static String right(String text, long count) {
    return slice(text, count < 0 ? -count : length(text) - count, text.length());
  }

  private static String overlay(Operands in) {
    String text = in.text(0);
    String before = substring(text, 1, in.int4(2) - 1L);
    int end = Math.addExact(in.int4(2), in.has(3) ? in.int4(3) : length(in.text(1)));
    SizeLimits.requireBytes((long) before.length() + in.text(1).length());
    return before + in.text(1) + slice(text, end - 1L, text.length());
  }

  private static String padding(Operands in) {
    String fill = in.text(2);
    long missing = (long) in.int4(1) - length(in.text(0));
    if (missing <= 0 || fill.isEmpty()) {
      return "";
    }
    return repeat(fill, (int) missing / length(fill)) + slice(fill, 0, missing % length(fill));
  }

  private static String repeat(String text, int count) {
    SizeLimits.requireBytes((long) text.getBytes(UTF_8).length * count);
    return text.repeat(Math.max(count, 0));
  }

  private static String initcap(String text) {
    char[] characters = text.toCharArray();
    boolean isInWord = false;
    for (int i = 0; i < characters.length; i++) {
      char c = characters[i];
      if (c < 128) {
        characters[i] = isInWord ? Character.toLowerCase(c) : Character.toUpperCase(c);
      }
      isInWord = c < 128 && Character.isLetterOrDigit(c);
    }
    return new String(characters);
  }

  private static List<String> split(String text, String separator) {
    if ((long) text.length() * separator.length() > MAX_COMPARISONS) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "A text and what to find in it are too long to search.");
    }
    List<String> parts = new ArrayList<>();
    int start = 0;
    int end = separator.isEmpty() ? -1 : text.indexOf(separator);
    while (end >= 0) {
      parts.add(text.substring(start, end));
      SizeLimits.requireElements(parts.size());
      start = end + separator.length();
      end = text.indexOf(separator, start);
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static String replace(String text, String from, String to) {
    List<String> parts = split(text, from);
    SizeLimits.requireBytes(text.length() + (parts.size() - 1L) * (to.length() - from.length()));
    return String.join(to, parts);
  }

  private static String part(List<String> parts, int position) {
    if (position == 0) {
      throw Operands.invalid("field position must not be zero");
    }
    int index = position > 0 ? position - 1 : parts.size() + position;
    return index >= 0 && index < parts.size() ? parts.get(index) : "";
  }

  /** A NULL separator splits into characters, and a part equal to the third argument is NULL. */
  private static String toArray(Operands in) {
    PgArrayBuilder array = new PgArrayBuilder();
    String nullText = in.has(2) ? in.text(2) : null;
    if (!in.text(0).isEmpty()) {
      Stream<String> parts =
          in.has(1)
              ? split(in.text(0), in.text(1)).stream()
              : in.text(0).codePoints().mapToObj(Character::toString);
      parts.forEach(part -> array.add(part.equals(nullText) ? null : part));
    }
    return array.internal();
  }

  private static String translate(String text, String from, String to) {
    SizeLimits.requireElements(Math.max(from.length(), to.length()));
    int[] sources = from.codePoints().toArray();
    int[] targets = to.codePoints().toArray();
    Map<Integer, Integer> changes = new HashMap<>();
    for (int i = 0; i < sources.length; i++) {
      changes.putIfAbsent(sources[i], i < targets.length ? targets[i] : -1);
    }
    StringBuilder out = new StringBuilder();
    text.codePoints()
        .map(c -> changes.getOrDefault(c, c))
        .filter(c -> c >= 0)
        .forEach(out::appendCodePoint);
    return out.toString();
  }

  private static String character(int code) {
    if (code < 0) {
      throw Operands.invalid("character number must be positive");
    }
    if (code == 0
        || !Character.isValidCodePoint(code)
        || Character.getType(code) == Character.SURROGATE) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "requested character not valid for encoding: " + code);
    }
    return Character.toString(code);
  }

  private static String quoteName(String name) {
    boolean isPlain = PLAIN_NAME.matcher(name).matches() && !KEYWORDS.contains(name);
    return isPlain ? name : '"' + replace(name, "\"", "\"\"") + '"';
  }

  private static String quoteLiteral(String text) {
    return (text.contains("\\") ? "E'" : "'")
        + replace(replace(text, "'", "''"), "\\", "\\\\")
        + "'";
  }
}
