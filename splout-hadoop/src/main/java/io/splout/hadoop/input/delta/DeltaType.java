package io.splout.hadoop.input.delta;

import java.util.List;

/**
 * The type of a Delta Lake column, or of a value nested in one.
 *
 * @param scale that of a decimal, and otherwise 0
 * @param elements the type of an array's elements, or the types of a map's keys and values
 * @param fields those of a struct
 */
record DeltaType(Kind kind, int scale, List<DeltaType> elements, List<DeltaField> fields) {
  enum Kind {
    BOOLEAN,
    INTEGER,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    VARIANT,
    ARRAY,
    MAP,
    STRUCT
  }

  /** Whether this type is of that kind, or has a value of that kind nested in it. */
  boolean holds(Kind sought) {
    return kind == sought
        || elements.stream().anyMatch(element -> element.holds(sought))
        || fields.stream().anyMatch(field -> field.type().holds(sought));
  }
}
