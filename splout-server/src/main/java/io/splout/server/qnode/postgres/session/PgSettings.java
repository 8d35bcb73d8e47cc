package io.splout.server.qnode.postgres.session;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.postgres.value.TimeZones;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The values of a session's settings. It is immutable, so a transaction undoes its changes by going
 * back to an earlier instance. Names are in lower case.
 */
public final class PgSettings {
  static final String ISOLATION = "transaction_isolation";
  static final List<String> TRANSACTION_MODES =
      List.of(ISOLATION, "transaction_read_only", "transaction_deferrable");

  private static final int MAX_CHANGED = 200;
  private static final int MAX_LENGTH = 8 << 10;
  private static final int BYTES_OF_AN_ENTRY = 100;
  private static final Pattern HOURS = Pattern.compile("[+-]?[0-9]{1,2}(\\.[0-9]*)?");

  private final Map<String, String> changed;
  private final ZoneId zone;
  private final long timeoutMillis;
  private final boolean repeatable;

  private PgSettings(Map<String, String> changed, ZoneId zone) {
    this.changed = changed;
    this.zone = zone;
    timeoutMillis = SettingDefinition.millis(require("statement_timeout"));
    repeatable = !require(ISOLATION).startsWith("read ");
  }

  public static PgSettings ofUser(String user) {
    return new PgSettings(Map.of("session_authorization", user), ZoneOffset.UTC);
  }

  /**
   * Returns these settings with one changed. A name with a dot is the application's own setting.
   *
   * @throws PgError if the setting is unknown, or the value cannot be honoured
   */
  public PgSettings with(String name, String value) {
    if (name.length() + value.length() > MAX_LENGTH
        || (changed.size() >= MAX_CHANGED && !changed.containsKey(name))) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "A session may change %d settings, each of up to %d characters."
              .formatted(MAX_CHANGED, MAX_LENGTH));
    } else if (name.equals("timezone")) {
      return withZone(value);
    } else if (name.equals("session_authorization") && value.equals(get(name))) {
      return this;
    }
    SettingDefinition definition = SettingDefinition.named(name);
    if (definition == null && !name.contains(".")) {
      throw unrecognized(name);
    }
    return put(name, definition == null ? value : definition.accept(value), zone);
  }

  /** Returns these settings with one as it is in the others. */
  PgSettings withValueOf(String name, PgSettings others) {
    String value =
        name.contains(".")
            ? Objects.requireNonNullElse(others.get(name), "")
            : others.require(name);
    return name.contains(".")
        ? with(name, value)
        : put(name, value, name.equals("timezone") ? others.zone : zone);
  }

  /** A number is hours east of Greenwich, and is shown in POSIX's form, whose sign is the other. */
  private PgSettings withZone(String value) {
    if (HOURS.matcher(value).matches()) {
      double hours = Double.parseDouble(value);
      if (Math.abs(hours) <= 18 && hours * 60 == Math.rint(hours * 60)) {
        ZoneOffset offset = ZoneOffset.ofTotalSeconds((int) (hours * 3600));
        String size = hours == 0 ? "00" : offset.getId().substring(1).replace(":00", "");
        return put("timezone", (hours < 0 ? "<-%s>+%s" : "<+%s>-%s").formatted(size, size), offset);
      }
    }
    ZoneId named = TimeZones.ofSetting(value);
    boolean isRegion = !(named instanceof ZoneOffset) && named.getId().equalsIgnoreCase(value);
    String shown = value.equalsIgnoreCase("UTC") ? "UTC" : value;
    return put("timezone", isRegion ? named.getId() : shown, named);
  }

  private PgSettings put(String name, String value, ZoneId newZone) {
    Map<String, String> next = new HashMap<>(changed);
    next.put(name, value);
    return new PgSettings(Map.copyOf(next), newZone);
  }

  @Nullable String get(String name) {
    String value = changed.get(name);
    if (value != null) {
      return value;
    } else if (TRANSACTION_MODES.contains(name)) {
      return get("default_" + name);
    }
    SettingDefinition definition = SettingDefinition.named(name);
    return definition == null ? null : definition.initial();
  }

  String require(String name) {
    String value = get(name);
    if (value == null) {
      throw unrecognized(name);
    }
    return value;
  }

  /**
   * Returns all but the application's own settings, in order, by their names as SHOW spells them.
   */
  Map<String, String> all() {
    Map<String, String> all = new LinkedHashMap<>();
    SettingDefinition.names().forEach(name -> all.put(spelling(name), require(name)));
    return all;
  }

  /** Returns a setting's name as SHOW spells it. */
  static String spelling(String name) {
    SettingDefinition definition = SettingDefinition.named(name);
    return definition == null ? name : definition.name();
  }

  ZoneId zone() {
    return zone;
  }

  /** Returns the limit on a statement's time, or 0 if the session sets none. */
  long timeoutMillis() {
    return timeoutMillis;
  }

  /** Tells whether all queries of a transaction must see the same data. */
  boolean isRepeatable() {
    return repeatable;
  }

  long heapBytes() {
    return changed.entrySet().stream()
        .mapToLong(
            entry -> BYTES_OF_AN_ENTRY + 2L * (entry.getKey().length() + entry.getValue().length()))
        .sum();
  }

  private static PgError unrecognized(String name) {
    return new PgError(
        SqlState.UNDEFINED_OBJECT,
        "unrecognized configuration parameter \"%.100s\"".formatted(name));
  }
}
