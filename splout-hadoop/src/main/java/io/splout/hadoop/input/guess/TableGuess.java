package io.splout.hadoop.input.guess;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** One of several tables that lie side by side, in a folder or in a database. */
interface TableGuess {
  /**
   * A table's part of a descriptor.
   *
   * @param emptyRows how many lines of nothing but separators the build will leave out
   */
  record Described(ObjectNode json, int emptyRows) {}

  String name();

  /** Gives the names of the columns, which are found without reading the rows. */
  List<String> columnNames() throws IOException;

  /** Estimates the size of the rows when they are not compressed. */
  long bytes();

  /** Describes the table as partitioned by some of its columns, or by none. */
  Described describe(List<String> key, Consumer<String> notes) throws IOException;
}
