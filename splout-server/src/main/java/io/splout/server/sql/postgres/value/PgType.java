package io.splout.server.sql.postgres.value;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The types of PostgreSQL that Splout knows. Each constant says how SQLite holds its values, which
 * is called their <em>internal form</em>. In Java that is a Long, a Double, a String or a byte
 * array, and null for NULL.
 */
public enum PgType {
  /** The integer 1 or 0. */
  BOOL(16, "boolean", 1, Category.BOOLEAN),
  INT2(21, "smallint", 2, Category.NUMBER),
  INT4(23, "integer", 4, Category.NUMBER),
  INT8(20, "bigint", 8, Category.NUMBER),
  /**
   * An integer if the value is whole and fits one, and otherwise the nearest real. So a value is
   * exact up to 15 digits.
   */
  NUMERIC(1700, "numeric", -1, Category.NUMBER),
  /** A real that a float can hold exactly. */
  FLOAT4(700, "real", 4, Category.NUMBER),
  /** A real. SQLite has no NaN, so that value is refused. */
  FLOAT8(701, "double precision", 8, Category.NUMBER),
  OID(26, "oid", 4, Category.NUMBER),
  /** The oid of a table. A cast to text looks its name up in the catalog, as for the next two. */
  REGCLASS(2205, "regclass", 4, Category.NUMBER),
  REGTYPE(2206, "regtype", 4, Category.NUMBER),
  REGNAMESPACE(4089, "regnamespace", 4, Category.NUMBER),
  /** A text of at most one character, which only the catalog uses. */
  CHAR(18, "\"char\"", 1, Category.TEXT),
  NAME(19, "name", 64, Category.TEXT),
  VARCHAR(1043, "character varying", -1, Category.TEXT),
  TEXT(25, "text", -1, Category.TEXT),
  BYTEA(17, "bytea", -1, Category.OTHER),
  /** A text such as {@code 2026-01-31}, in the years 1 to 9999. */
  DATE(1082, "date", 4, Category.TIME),
  /** A text such as {@code 2026-01-31T09:30:00.5}, as a shard stores a time without an offset. */
  TIMESTAMP(1114, "timestamp without time zone", 8, Category.TIME),
  /** A text such as {@code 2026-01-31T09:30:00.500Z}, as a shard stores a time in UTC. */
  TIMESTAMPTZ(1184, "timestamp with time zone", 8, Category.TIME),
  /**
   * A text whose first {@link #INTERVAL_KEY_LENGTH} characters compare as the intervals do. The
   * months, the days and the microseconds follow them.
   */
  INTERVAL(1186, "interval", 16, Category.OTHER),
  /** The text as it was written. */
  JSON(114, "json", -1, Category.OTHER),
  /** The text as PostgreSQL prints it, with sorted keys. */
  JSONB(3802, "jsonb", -1, Category.OTHER),
  /** The empty text, which is the result of a function that returns nothing. */
  VOID(2278, "void", 4, Category.OTHER),
  /** One element of an array with its position, as a JSON array of those two. */
  RECORD(2249, "record", -1, Category.OTHER),
  /** A string or a parameter that has yet to take the type of what it is used with. */
  UNKNOWN(705, "unknown", -2, Category.OTHER),
  /** An array has one dimension, and is a JSON array of its elements' internal forms. */
  BOOL_ARRAY(1000, BOOL),
  INT2_ARRAY(1005, INT2),
  INT4_ARRAY(1007, INT4),
  INT8_ARRAY(1016, INT8),
  NUMERIC_ARRAY(1231, NUMERIC),
  FLOAT4_ARRAY(1021, FLOAT4),
  FLOAT8_ARRAY(1022, FLOAT8),
  OID_ARRAY(1028, OID),
  REGTYPE_ARRAY(2211, REGTYPE),
  CHAR_ARRAY(1002, CHAR),
  NAME_ARRAY(1003, NAME),
  VARCHAR_ARRAY(1015, VARCHAR),
  TEXT_ARRAY(1009, TEXT),
  DATE_ARRAY(1182, DATE),
  TIMESTAMP_ARRAY(1115, TIMESTAMP),
  TIMESTAMPTZ_ARRAY(1185, TIMESTAMPTZ),
  JSON_ARRAY(199, JSON),
  JSONB_ARRAY(3807, JSONB),
  /** An array of the catalog whose positions start at 0, and which is printed with spaces. */
  INT2VECTOR(22, "int2vector", INT2),
  OIDVECTOR(30, "oidvector", OID);

  public static final int INTERVAL_KEY_LENGTH = 20;

  private static final Map<Integer, PgType> BY_OID =
      Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(PgType::oid, type -> type));
  private static final Map<String, PgType> BY_NAME =
      Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(PgType::typeName, type -> type));

  /** Types of one category can be compared with each other, except in {@link #OTHER}. */
  public enum Category {
    BOOLEAN,
    NUMBER,
    TEXT,
    TIME,
    ARRAY,
    OTHER
  }

  private final int oid;
  private final String sqlName;
  private final int size;
  private final Category category;
  private final @Nullable PgType element;

  PgType(int oid, String sqlName, int size, Category category) {
    this(oid, sqlName, size, category, null);
  }

  PgType(int oid, PgType element) {
    this(oid, element.sqlName + "[]", element);
  }

  PgType(int oid, String sqlName, PgType element) {
    this(oid, sqlName, -1, Category.ARRAY, element);
  }

  PgType(int oid, String sqlName, int size, Category category, @Nullable PgType element) {
    this.oid = oid;
    this.sqlName = sqlName;
    this.size = size;
    this.category = category;
    this.element = element;
  }

  public static @Nullable PgType withOid(int oid) {
    return BY_OID.get(oid);
  }

  /** Finds a type by its {@link #typeName}. */
  public static @Nullable PgType named(String typeName) {
    return BY_NAME.get(typeName);
  }

  public int oid() {
    return oid;
  }

  /** Returns its name in {@code pg_type}, such as {@code int8}, or {@code _int8} for the array. */
  public String typeName() {
    return name().endsWith("_ARRAY") ? "_" + element().typeName() : name().toLowerCase(Locale.ROOT);
  }

  /** Returns its name in SQL and in messages, such as {@code bigint}. */
  public String sqlName() {
    return sqlName;
  }

  /** Returns the bytes of one value in PostgreSQL, or a negative number if that varies. */
  public int size() {
    return size;
  }

  public Category category() {
    return category;
  }

  public boolean isInteger() {
    return this == INT2 || this == INT4 || this == INT8;
  }

  public boolean isArray() {
    return element != null;
  }

  /** Tells whether it is an array whose positions start at 0. */
  public boolean isVector() {
    return this == INT2VECTOR || this == OIDVECTOR;
  }

  /** Returns the type of an array's elements. */
  public PgType element() {
    return Objects.requireNonNull(element);
  }

  /** Returns the type of an array of these values, or null if there is none. */
  public @Nullable PgType array() {
    return named("_" + typeName());
  }
}
