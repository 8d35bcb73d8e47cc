package io.splout.hadoop.generate.plan;

import java.util.List;
import java.util.Locale;

/**
 * What one file of an update does to a table.
 *
 * @param table the table's position in the tablespace's plan
 * @param by the columns on which the file's rows match the table's. A replacement has none.
 */
public record TableChange(int table, Kind kind, List<String> by) {
  /** The three kinds of change, which have the names of their flags. */
  public enum Kind {
    UPSERT,
    DELETE,
    REPLACE;

    public String flag() {
      return "--" + name().toLowerCase(Locale.ROOT);
    }
  }
}
