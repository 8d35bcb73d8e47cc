package io.splout.server.sql.postgres.value;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A unit of an interval, or a field that {@code extract} and {@code date_trunc} can name. */
public enum TimeField {
  MICROSECOND("us usec usecs useconds microseconds"),
  MILLISECOND("ms msec msecs mseconds milliseconds"),
  SECOND("s sec secs seconds"),
  MINUTE("m min mins minutes"),
  HOUR("h hr hrs hours"),
  DAY("d days"),
  WEEK("w weeks"),
  MONTH("mon mons months"),
  QUARTER("qtr"),
  YEAR("y yr yrs years"),
  DECADE("dec decs decades"),
  CENTURY("c cent centuries"),
  MILLENNIUM("mil mils millennia"),
  DOW,
  ISODOW,
  DOY,
  ISOYEAR,
  EPOCH,
  JULIAN,
  TIMEZONE,
  TIMEZONE_HOUR,
  TIMEZONE_MINUTE;

  private static final Map<String, TimeField> BY_NAME = byName();

  private final String otherNames;

  TimeField() {
    this("");
  }

  TimeField(String otherNames) {
    this.otherNames = otherNames;
  }

  private static Map<String, TimeField> byName() {
    Map<String, TimeField> fields = new HashMap<>();
    for (TimeField field : values()) {
      String names = field.name().toLowerCase(Locale.ROOT) + " " + field.otherNames;
      Pattern.compile(" ").splitAsStream(names).forEach(name -> fields.put(name, field));
    }
    return Map.copyOf(fields);
  }

  public static @Nullable TimeField named(String name) {
    return BY_NAME.get(name.toLowerCase(Locale.ROOT));
  }
}
