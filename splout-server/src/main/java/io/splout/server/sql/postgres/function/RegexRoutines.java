package io.splout.server.sql.postgres.function;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.splout.server.sql.postgres.value.PgArrayBuilder;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SizeLimits;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Functions with regular expressions. Each takes the text, the pattern and the flags first. */
final class RegexRoutines {
  /** Bounds the total {@link Regex#size} of the cache. Each entry counts as a little more. */
  private static final int CACHE_SIZE = 50_000;

  private static final int ENTRY_SIZE = 100;

  private record CacheKey(String pattern, boolean ignoresCase) {}

  private final Cache<CacheKey, Regex> compiled =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_SIZE)
          .weigher(
              (CacheKey source, Regex regex) ->
                  ENTRY_SIZE + source.pattern().length() + regex.size())
          .executor(Runnable::run)
          .build();

  void addTo(Map<String, Routine> all) {
    all.put("regexp_like", in -> search(in, false).matchesAnywhere());
    all.put("regexp_match", in -> groups(search(in, false)));
    all.put("regexp_substring", in -> firstGroup(search(in, false)));
    all.put(
        "regexp_replace",
        in -> replace(search(in, true), in.text(0), in.text(3), in.text(2).contains("g")));
    all.put("regexp_split", in -> split(search(in, false), in.text(0)));
  }

  private RegexSearch search(Operands in, boolean mayBeGlobal) {
    String flags = in.text(2);
    if (flags.contains("g") && !mayBeGlobal) {
      throw Operands.invalid("This function does not support the \"global\" option");
    }
    if (flags.chars().anyMatch(flag -> "cgi".indexOf(flag) < 0)) {
      throw PgError.unsupported("A regular expression's flag other than c, g and i", -1);
    }
    CacheKey source = new CacheKey(in.text(1), flags.lastIndexOf('i') > flags.lastIndexOf('c'));
    Regex regex =
        compiled.get(source, key -> RegexTranslator.compile(key.pattern(), key.ignoresCase()));
    return new RegexSearch(regex, in.text(0));
  }

  private static @Nullable String groups(RegexSearch search) {
    if (!search.next()) {
      return null;
    }
    PgArrayBuilder groups = new PgArrayBuilder();
    for (int i = Math.min(1, search.groupCount()); i <= search.groupCount(); i++) {
      groups.add(search.group(i));
    }
    return groups.internal();
  }

  private static @Nullable String firstGroup(RegexSearch search) {
    return search.next() ? search.group(Math.min(1, search.groupCount())) : null;
  }

  private static String replace(
      RegexSearch search, String text, String replacement, boolean isGlobal) {
    StringBuilder out = new StringBuilder();
    int copied = 0;
    long expanded = 0;
    for (boolean found = search.next(); found; found = isGlobal && search.next()) {
      expanded += replacement.length();
      SizeLimits.requireBytes(expanded);
      expand(replacement, search, out.append(text, copied, search.start()));
      copied = search.end();
    }
    return out.append(text, copied, text.length()).toString();
  }

  private static void expand(String replacement, RegexSearch match, StringBuilder out) {
    int i = 0;
    while (i < replacement.length()) {
      char c = replacement.charAt(i++);
      int group =
          c == '\\' && i < replacement.length() ? "&123456789".indexOf(replacement.charAt(i)) : -1;
      if (group >= 0) {
        out.append(group <= match.groupCount() ? match.group(group) : "");
        i++;
      } else {
        out.append(c);
        i += c == '\\' && replacement.startsWith("\\", i) ? 1 : 0;
      }
      SizeLimits.requireBytes(out.length());
    }
  }

  /** An empty match does not split at either end of the text, or right after another match. */
  private static String split(RegexSearch search, String text) {
    PgArrayBuilder parts = new PgArrayBuilder();
    int start = 0;
    while (search.next()) {
      if (search.start() < text.length() && search.end() > start) {
        parts.add(text.substring(start, search.start()));
        start = search.end();
      }
    }
    parts.add(text.substring(start));
    return parts.internal();
  }
}
