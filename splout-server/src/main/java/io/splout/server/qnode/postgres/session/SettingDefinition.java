package io.splout.server.qnode.postgres.session;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of PostgreSQL's settings that Splout knows.
 *
 * @param name as SHOW spells it
 * @param check returns a value as SHOW would give it, or null if Splout cannot honour that value
 * @param accepted says which values Splout takes. It is empty if the setting cannot be changed.
 */
record SettingDefinition(
    String name, String initial, Function<String, @Nullable String> check, String accepted) {
  /** The settings of which a client is told whenever they change. */
  static final List<String> REPORTED =
      List.of(
          "application_name",
          "client_encoding",
          "datestyle",
          "default_transaction_read_only",
          "in_hot_standby",
          "integer_datetimes",
          "intervalstyle",
          "is_superuser",
          "server_encoding",
          "server_version",
          "session_authorization",
          "standard_conforming_strings",
          "timezone");

  private static final Pattern DURATION =
      Pattern.compile("([0-9]{1,10}(?:\\.[0-9]{1,6})?) *(ms|s|min|h|d|)");
  private static final List<String> UNITS = List.of("d", "h", "min", "s", "ms");
  private static final List<Integer> UNIT_MILLIS = List.of(86_400_000, 3_600_000, 60_000, 1000, 1);
  private static final Map<String, SettingDefinition> ALL = index();

  /** Finds a setting by its name in lower case. */
  static @Nullable SettingDefinition named(String name) {
    return ALL.get(name);
  }

  /** Returns the names in lower case and in order. */
  static Set<String> names() {
    return ALL.keySet();
  }

  /** Returns a value as SHOW gives it, or throws if it cannot be honoured. */
  String accept(String value) {
    String checked = check.apply(value);
    if (checked != null) {
      return checked;
    } else if (accepted.isEmpty()) {
      throw new PgError(
          SqlState.CANT_CHANGE_RUNTIME_PARAM, "parameter \"" + name + "\" cannot be changed");
    }
    throw new PgError(
        SqlState.INVALID_PARAMETER_VALUE,
        "invalid value for parameter \"%s\": \"%.100s\". Splout takes %s."
            .formatted(name, value, accepted));
  }

  /** Returns the milliseconds in a text such as {@code 5s}, or -1 if it is not a duration. */
  static long millis(String value) {
    Matcher parts = DURATION.matcher(value.strip());
    if (!parts.matches()) {
      return -1;
    }
    int unit = parts.group(2).isEmpty() ? 1 : UNIT_MILLIS.get(UNITS.indexOf(parts.group(2)));
    long millis = Math.round(Double.parseDouble(parts.group(1)) * unit);
    return millis <= Integer.MAX_VALUE ? millis : -1;
  }

  private static Map<String, SettingDefinition> index() {
    Map<String, SettingDefinition> all = new TreeMap<>();
    Stream.of(honoured(), withOneValue(), constants(), withoutEffect())
        .flatMap(List::stream)
        .forEach(definition -> all.put(lower(definition.name), definition));
    return Collections.unmodifiableMap(all);
  }

  private static List<SettingDefinition> honoured() {
    List<SettingDefinition> definitions = new ArrayList<>();
    for (String prefix : List.of("transaction_", "default_transaction_")) {
      definitions.add(
          oneOf(
              prefix + "isolation",
              "read committed",
              "read uncommitted",
              "repeatable read",
              "serializable"));
      definitions.add(flag(prefix + "read_only", "on"));
      definitions.add(flag(prefix + "deferrable", "off"));
    }
    Collections.addAll(
        definitions,
        // PgSettings checks the zone, because it keeps what the name stands for.
        anyText("TimeZone", "UTC"),
        anyText("application_name", ""),
        duration("statement_timeout"),
        oneOf("extra_float_digits", "1", "2", "3"),
        oneOf(
            "client_min_messages",
            "notice warning error log info debug debug1 debug2 debug3 debug4 debug5".split(" ")),
        new SettingDefinition(
            "client_encoding", "UTF8", SettingDefinition::encoding, "UTF8 or SQL_ASCII"),
        new SettingDefinition("DateStyle", "ISO, MDY", SettingDefinition::dateStyle, "ISO, MDY"),
        new SettingDefinition(
            "search_path",
            "\"$user\", public",
            SettingDefinition::searchPath,
            "a path that has public, with no system schema before it"));
    return definitions;
  }

  /** Any other value of these would change answers. */
  private static List<SettingDefinition> withOneValue() {
    return List.of(
        fixedFlag("array_nulls", "on"),
        fixedFlag("quote_all_identifiers", "off"),
        fixedFlag("standard_conforming_strings", "on"),
        fixedFlag("transform_null_equals", "off"),
        oneOf("bytea_output", "hex"),
        oneOf("IntervalStyle", "postgres"),
        oneOf("lc_messages", "C"),
        oneOf("lc_monetary", "C"),
        oneOf("lc_numeric", "C"),
        oneOf("lc_time", "C"),
        oneOf("role", "none"),
        oneOf("timezone_abbreviations", "Default"));
  }

  private static List<SettingDefinition> constants() {
    return List.of(
        constant("block_size", "8192"),
        constant("in_hot_standby", "off"),
        constant("integer_datetimes", "on"),
        constant("is_superuser", "off"),
        constant("lc_collate", "C"),
        constant("lc_ctype", "C"),
        constant("max_identifier_length", "63"),
        constant("max_index_keys", "32"),
        constant("server_encoding", "UTF8"),
        constant("server_version", "15.0"),
        constant("server_version_num", "150000"),
        constant("session_authorization", ""));
  }

  /** These are about writes, locks and PostgreSQL's planner, so no value changes an answer. */
  private static List<SettingDefinition> withoutEffect() {
    return List.of(
        flag("check_function_bodies", "on"),
        flag("enable_bitmapscan", "on"),
        flag("enable_hashjoin", "on"),
        flag("enable_indexscan", "on"),
        flag("enable_mergejoin", "on"),
        flag("enable_nestloop", "on"),
        flag("enable_seqscan", "on"),
        flag("escape_string_warning", "on"),
        flag("jit", "off"),
        flag("row_security", "on"),
        flag("synchronize_seqscans", "on"),
        duration("idle_in_transaction_session_timeout"),
        duration("lock_timeout"),
        anyText("default_table_access_method", "heap"),
        anyText("default_tablespace", ""),
        anyText("max_parallel_workers_per_gather", "0"),
        anyText("plan_cache_mode", "auto"),
        anyText("random_page_cost", "4"),
        anyText("synchronous_commit", "on"),
        anyText("work_mem", "4MB"));
  }

  private static SettingDefinition anyText(String name, String initial) {
    return new SettingDefinition(name, initial, value -> value, "any text");
  }

  private static SettingDefinition constant(String name, String initial) {
    return new SettingDefinition(name, initial, value -> null, "");
  }

  /** The first value is the initial one. */
  private static SettingDefinition oneOf(String name, String... values) {
    return new SettingDefinition(
        name,
        values[0],
        value -> Arrays.stream(values).filter(value::equalsIgnoreCase).findAny().orElse(null),
        String.join(" or ", values));
  }

  private static SettingDefinition flag(String name, String initial) {
    return new SettingDefinition(name, initial, SettingDefinition::onOrOff, "on or off");
  }

  private static SettingDefinition fixedFlag(String name, String only) {
    return new SettingDefinition(
        name, only, value -> only.equals(onOrOff(value)) ? only : null, only);
  }

  private static SettingDefinition duration(String name) {
    return new SettingDefinition(
        name, "0", SettingDefinition::inLargestUnit, "a time such as 500ms or 5s");
  }

  private static @Nullable String onOrOff(String value) {
    return switch (lower(value)) {
      case "on", "true", "t", "yes", "y", "1" -> "on";
      case "off", "false", "f", "no", "n", "0" -> "off";
      default -> null;
    };
  }

  private static @Nullable String inLargestUnit(String value) {
    long millis = millis(value);
    if (millis <= 0) {
      return millis == 0 ? "0" : null;
    }
    int unit = 0;
    while (millis % UNIT_MILLIS.get(unit) != 0) {
      unit++;
    }
    return millis / UNIT_MILLIS.get(unit) + UNITS.get(unit);
  }

  /** SQL_ASCII asks for no conversion, so such a client gets UTF-8 too. */
  private static @Nullable String encoding(String value) {
    return switch (lower(value).replaceAll("[^a-z0-9]", "")) {
      case "utf8", "unicode" -> "UTF8";
      case "sqlascii" -> "SQL_ASCII";
      default -> null;
    };
  }

  private static @Nullable String dateStyle(String value) {
    return Set.of("iso", "mdy", "us", "noneuropean").containsAll(items(value)) ? "ISO, MDY" : null;
  }

  /** Schemas that do not exist are passed over, as in PostgreSQL. */
  private static @Nullable String searchPath(String value) {
    for (String schema : items(value)) {
      if (schema.equals("public") || schema.equals("\"public\"")) {
        return value;
      } else if (schema.contains("pg_catalog") || schema.contains("information_schema")) {
        break;
      }
    }
    return null;
  }

  private static List<String> items(String list) {
    return Arrays.stream(list.split(",", -1))
        .map(String::strip)
        .map(item -> item.startsWith("\"") ? item : lower(item))
        .toList();
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
