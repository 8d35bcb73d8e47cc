package io.splout.hadoop.descriptor;

import io.splout.error.Spelling;
import io.splout.error.SploutException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What a table can be read from. */
public enum InputType {
  TEXT,
  TUPLE,
  PARQUET,
  ORC,
  AVRO,
  JSON,
  CASCADING,
  HIVE,
  DELTA,
  ICEBERG,
  JDBC;

  /** Tells whether this is a table whose log or metadata says which of its files hold its rows. */
  public boolean isLake() {
    return this == DELTA || this == ICEBERG;
  }

  /** Takes the name in any case. */
  public static InputType named(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    List<String> names = Arrays.stream(values()).map(InputType::name).toList();
    if (names.contains(upper)) {
      return valueOf(upper);
    }
    throw SploutException.badInput(
        "'inputType' must be one of %s, not '%s'.%s"
            .formatted(names, name, Spelling.didYouMean(upper, names)));
  }
}
