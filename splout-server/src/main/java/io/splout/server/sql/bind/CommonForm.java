package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.SqlError;
import io.splout.server.sql.value.Conversion;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The spelling that all the values of one comparison are brought to. It is that of the stored
 * column wherever possible, so that the column stays untouched and its indexes can be used.
 */
enum CommonForm {
  BOOLEAN(Conversion.BOOLEAN, ""),
  CONDITION(Conversion.BOOLEAN_WORD, ""),
  DATE(Conversion.DATE, ""),
  LOCAL_TIMESTAMP(Conversion.LOCAL_TIMESTAMP, "T00:00:00"),
  UTC_SECONDS(Conversion.UTC_SECONDS, "T00:00:00Z"),
  UTC_TIMESTAMP(Conversion.UTC_TIMESTAMP, "T00:00:00Z"),
  UTC_WITHOUT_Z(Conversion.UTC_WITHOUT_Z, "T00:00:00"),
  SQLITE_DATETIME(Conversion.SQLITE_DATETIME, " 00:00:00"),
  TIME_KEY(Conversion.TIME_KEY, ""),
  KEY_IF_TIME(Conversion.KEY_IF_TIME, "");

  private final Conversion conversion;

  /** The text to append to a date, so that it spells its midnight in this form. */
  private final String midnight;

  CommonForm(Conversion conversion, String midnight) {
    this.conversion = conversion;
    this.midnight = midnight;
  }

  /**
   * Returns the form in which values of these types are compared, or null if SQLite compares them
   * rightly as they are.
   *
   * @param position where the comparison stands in the SQL, for an error
   */
  static @Nullable CommonForm of(Set<ValueType> types, boolean byOrder, int position) {
    if (types.stream().noneMatch(ValueType::isTime)) {
      if (types.contains(ValueType.BOOLEAN)) {
        return BOOLEAN;
      }
      return types.contains(ValueType.CONDITION)
              || types.stream().anyMatch(ValueType::hasStoredBooleans)
          ? CONDITION
          : null;
    }
    CommonForm form = ofStoredTimes(types, byOrder);
    if (form == null && !types.contains(ValueType.UNDECLARED)) {
      // An undeclared column beside a computed time may be plain text, with an index of its own.
      form = ofComputedTimes(types);
    }
    if (form != null && form != KEY_IF_TIME) {
      requireComparable(types, position);
    }
    return form;
  }

  private static @Nullable CommonForm ofStoredTimes(Set<ValueType> types, boolean byOrder) {
    if (types.contains(ValueType.STORED_TIMESTAMP)) {
      return TIME_KEY;
    } else if (types.contains(ValueType.UTC_TIMESTAMP)) {
      return byOrder ? UTC_WITHOUT_Z : UTC_TIMESTAMP;
    } else if (types.contains(ValueType.UTC_SECONDS)) {
      return UTC_SECONDS;
    } else if (types.contains(ValueType.LOCAL_TIMESTAMP)) {
      return LOCAL_TIMESTAMP;
    } else if (types.contains(ValueType.DATE)) {
      return types.contains(ValueType.PARTLY_TIME) ? TIME_KEY : DATE;
    }
    return null;
  }

  private static CommonForm ofComputedTimes(Set<ValueType> types) {
    boolean partly = types.contains(ValueType.PARTLY_TIME);
    if (types.contains(ValueType.MIXED_TIMESTAMP)) {
      return TIME_KEY;
    } else if (types.contains(ValueType.SQLITE_DATETIME)) {
      return SQLITE_DATETIME;
    } else if (types.contains(ValueType.SQLITE_DATE)) {
      return partly ? TIME_KEY : DATE;
    }
    return KEY_IF_TIME;
  }

  private static void requireComparable(Set<ValueType> types, int position) {
    if (types.stream().anyMatch(type -> type.isNumber() || type == ValueType.BLOB)) {
      throw new SqlError(
          position,
          "A date or a timestamp is compared with a number or a blob",
          "Write a time in quotes, like '2026-01-31'. For seconds since 1970, write"
              + " datetime(seconds, 'unixepoch').");
    }
    if (types.contains(ValueType.LOCAL_TIMESTAMP) && types.stream().anyMatch(ValueType::isUtc)) {
      throw new SqlError(
          position,
          "A timestamp with an offset is compared with one that has none",
          "Turn the one without an offset into UTC first, as in datetime(local_time, '-2 hours').");
    }
  }

  /** Returns the expression in this form. It is the same object if it already has the form. */
  Expr convert(Expr value, ValueType type, Slots slots) {
    if (type == ValueType.NULL) {
      return value;
    }
    if (this == BOOLEAN || this == CONDITION) {
      boolean mayBeText = type == ValueType.TEXT || type == ValueType.JSON || type == ValueType.ANY;
      boolean read =
          Slots.canFill(value)
              || type == ValueType.PARTLY_BOOLEAN
              || (this == BOOLEAN && mayBeText);
      return read ? slots.convert(value, conversion) : value;
    }
    if (this == KEY_IF_TIME || !hasOneSpelling(type)) {
      return slots.convert(value, conversion);
    }
    if (this == TIME_KEY) {
      return TimeOrder.timeKey(value);
    }
    if (type.isDate()) {
      return this == DATE ? value : Expr.of(Operator.CONCATENATE, value, Expr.string(midnight));
    }
    if (type == ValueType.SQLITE_DATETIME && this != SQLITE_DATETIME) {
      return slots.convert(value, conversion);
    }
    return this == UTC_WITHOUT_Z ? TimeOrder.withoutZ(value) : value;
  }

  /** Tells whether values of this type are known to be times that plain SQL can respell. */
  private static boolean hasOneSpelling(ValueType type) {
    return type.isDate() || type.isStoredTimestamp() || type == ValueType.SQLITE_DATETIME;
  }
}
