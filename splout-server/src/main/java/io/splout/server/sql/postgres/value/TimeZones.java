package io.splout.server.sql.postgres.value;

import static java.util.Map.entry;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds time zones by the names that PostgreSQL knows them by. */
public final class TimeZones {
  private static final Map<String, String> REGIONS =
      ZoneId.getAvailableZoneIds().stream()
          .filter(id -> !id.startsWith("SystemV/"))
          .collect(Collectors.toUnmodifiableMap(id -> id.toUpperCase(Locale.ROOT), id -> id));

  /** The common abbreviations, with their hours east of Greenwich all year round. */
  private static final Map<String, Integer> ABBREVIATIONS =
      Map.ofEntries(
          entry("Z", 0),
          entry("UT", 0),
          entry("WET", 0),
          entry("BST", 1),
          entry("CET", 1),
          entry("MET", 1),
          entry("CEST", 2),
          entry("EET", 2),
          entry("EEST", 3),
          entry("JST", 9),
          entry("KST", 9),
          entry("AEST", 10),
          entry("AEDT", 11),
          entry("NZST", 12),
          entry("NZDT", 13),
          entry("EDT", -4),
          entry("EST", -5),
          entry("CDT", -5),
          entry("CST", -6),
          entry("MDT", -6),
          entry("MST", -7),
          entry("PDT", -7),
          entry("PST", -8),
          entry("AKDT", -8),
          entry("AKST", -9),
          entry("HST", -10));

  /** These are zones of the tz database as well, though not of Java's copy of it. */
  private static final Set<String> FIXED_REGIONS = Set.of("EST", "MST", "HST");

  private static final Pattern HOURS = Pattern.compile("[+-]?\\d\\d?(?:\\.\\d{1,4})?");
  private static final Pattern POSIX =
      Pattern.compile("(?:[A-Z]{3,9}|<[-+:\\w]{1,12}>)?([+-]?)(\\d\\d?)(?::([0-5]\\d))?");
  private static final int MAX_HOURS = 15;

  private TimeZones() {}

  /**
   * Reads the setting TimeZone. A plain number counts hours east of Greenwich, but any other
   * offset, such as {@code +03:00} or {@code UTC+3}, counts west as in POSIX.
   */
  public static ZoneId ofSetting(String setting) {
    String name = setting.toUpperCase(Locale.ROOT);
    if (HOURS.matcher(name).matches()) {
      return offset((int) (Double.parseDouble(name) * 3600), setting);
    }
    return FIXED_REGIONS.contains(name) ? ofName(name) : regionOrPosix(name, setting);
  }

  /** Reads a zone as AT TIME ZONE does, where abbreviations come first and offsets count west. */
  public static ZoneId ofName(String zone) {
    String name = zone.toUpperCase(Locale.ROOT);
    Integer hours = ABBREVIATIONS.get(name);
    return hours == null ? regionOrPosix(name, zone) : ZoneOffset.ofHours(hours);
  }

  private static ZoneId regionOrPosix(String name, String asWritten) {
    String region = REGIONS.get(name);
    if (region != null) {
      return ZoneId.of(region);
    }
    Matcher parts = POSIX.matcher(name);
    if (!parts.matches()) {
      throw unknown(asWritten);
    }
    int minutes = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
    int seconds = (Integer.parseInt(parts.group(2)) * 60 + minutes) * 60;
    return offset(parts.group(1).equals("-") ? seconds : -seconds, asWritten);
  }

  private static ZoneId offset(int secondsEast, String asWritten) {
    if (Math.abs(secondsEast) / 3600 > MAX_HOURS) {
      throw unknown(asWritten);
    }
    return ZoneOffset.ofTotalSeconds(secondsEast);
  }

  private static PgError unknown(String zone) {
    return new PgError(
        SqlState.INVALID_PARAMETER_VALUE,
        "time zone \"%.100s\" not recognized. Use a name such as UTC or Europe/Madrid."
            .formatted(zone));
  }
}
