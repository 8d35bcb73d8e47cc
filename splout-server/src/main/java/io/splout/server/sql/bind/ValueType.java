package io.splout.server.sql.bind;

import io.splout.manifest.Manifest;
import io.splout.manifest.TimestampForm;
import io.splout.schema.Column;

/**
 * The type of an expression. It is finer than a {@link ResultType}, because how a time is spelt
 * decides how it must be compared.
 */
public enum ValueType {
  /** Only NULL, which fits any other type. */
  NULL(ResultType.ANY),
  INTEGER(ResultType.INTEGER),
  REAL(ResultType.REAL),
  TEXT(ResultType.TEXT),
  BLOB(ResultType.BLOB),
  JSON(ResultType.JSON),
  /** A stored boolean. */
  BOOLEAN(ResultType.BOOLEAN),
  /** The result of a comparison or of a logical operator. */
  CONDITION(ResultType.BOOLEAN),
  /** Stored booleans among integers, as {@code coalesce(vip, 0)} gives. */
  BOOLEAN_OR_INTEGER(ResultType.INTEGER),
  /** Stored booleans among other values, as {@code coalesce(vip, 'false')} gives. */
  PARTLY_BOOLEAN(ResultType.ANY),
  ANY(ResultType.ANY),
  /** A column that no manifest describes, such as one that a descriptor's statement added. */
  UNDECLARED(ResultType.ANY),

  DATE(ResultType.DATE),
  /** The forms that a manifest records for a timestamp column. See {@link TimestampForm}. */
  LOCAL_TIMESTAMP(ResultType.TIMESTAMP),
  UTC_SECONDS(ResultType.TIMESTAMP),
  UTC_TIMESTAMP(ResultType.TIMESTAMP),
  /** A stored timestamp whose form the manifest does not record. */
  STORED_TIMESTAMP(ResultType.TIMESTAMP),
  /** The result of {@code date()}. */
  SQLITE_DATE(ResultType.DATE),
  /** The result of {@code datetime()}, in whole seconds. */
  SQLITE_DATETIME(ResultType.TIMESTAMP),
  /** Timestamps in more than one spelling. */
  MIXED_TIMESTAMP(ResultType.TIMESTAMP),
  /** Dates or timestamps among other values, as {@code coalesce(at, 'never')} gives. */
  PARTLY_TIME(ResultType.ANY);

  private final ResultType resultType;

  ValueType(ResultType resultType) {
    this.resultType = resultType;
  }

  public ResultType resultType() {
    return resultType;
  }

  static ValueType of(Manifest.Table table, Column column) {
    return switch (column.type()) {
      case INT, LONG -> INTEGER;
      case FLOAT, DOUBLE -> REAL;
      case BOOLEAN -> BOOLEAN;
      case STRING -> TEXT;
      case BYTES -> BLOB;
      case DATE -> DATE;
      case JSON -> JSON;
      case TIMESTAMP -> {
        TimestampForm form = table.timestamps().get(column.name());
        yield form == null ? STORED_TIMESTAMP : of(form);
      }
    };
  }

  private static ValueType of(TimestampForm form) {
    return switch (form) {
      case LOCAL -> LOCAL_TIMESTAMP;
      case UTC_SECONDS -> UTC_SECONDS;
      case UTC -> UTC_TIMESTAMP;
    };
  }

  boolean isDate() {
    return resultType == ResultType.DATE;
  }

  public boolean isTime() {
    return isDate() || resultType == ResultType.TIMESTAMP || this == PARTLY_TIME;
  }

  public boolean isUtc() {
    return this == UTC_SECONDS || this == UTC_TIMESTAMP;
  }

  boolean isStoredTimestamp() {
    return isUtc() || this == LOCAL_TIMESTAMP || this == STORED_TIMESTAMP;
  }

  boolean isInteger() {
    return resultType == ResultType.INTEGER || resultType == ResultType.BOOLEAN;
  }

  boolean hasStoredBooleans() {
    return this == BOOLEAN || this == BOOLEAN_OR_INTEGER || this == PARTLY_BOOLEAN;
  }

  boolean isNumber() {
    return isInteger() || this == REAL;
  }

  /** Returns the type of a value that may have either this type or the other. */
  ValueType or(ValueType other) {
    if (this == other || other == NULL) {
      return this;
    }
    if (this == NULL) {
      return other;
    }
    if (isTime() || other.isTime()) {
      return timeOr(other);
    }
    boolean hasBooleans = hasStoredBooleans() || other.hasStoredBooleans();
    if (isInteger() && other.isInteger()) {
      if (resultType == ResultType.BOOLEAN && other.resultType == ResultType.BOOLEAN) {
        return BOOLEAN;
      }
      return hasBooleans ? BOOLEAN_OR_INTEGER : INTEGER;
    }
    if (hasBooleans) {
      return PARTLY_BOOLEAN;
    }
    if (this == UNDECLARED || other == UNDECLARED) {
      return UNDECLARED;
    }
    return (this == TEXT || this == JSON) && (other == TEXT || other == JSON) ? TEXT : ANY;
  }

  private ValueType timeOr(ValueType other) {
    if (resultType != other.resultType || resultType == ResultType.ANY) {
      return PARTLY_TIME;
    }
    if (isDate()) {
      return DATE;
    }
    if (isUtc() && other.isUtc()) {
      return UTC_TIMESTAMP;
    }
    return isStoredTimestamp() && other.isStoredTimestamp() ? STORED_TIMESTAMP : MIXED_TIMESTAMP;
  }
}
