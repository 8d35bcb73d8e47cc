package io.splout.hadoop.input;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * One input of a table, such as some files or a Hive table. A build knows its inputs only through
 * this interface.
 *
 * <p>A source is opened once, on the client, and fixes at that moment what it will read. So the
 * sample and the job see the same rows. Only its splits and its reader factory go to the tasks.
 */
public interface RowSource {
  /** Says where the source's columns are named. The table's schema is checked against them. */
  List<SourceColumns> columns();

  /** Gives the size of the whole source in bytes. An estimate is enough. */
  long bytes();

  /**
   * Divides the source into splits that together hold each row once, in the same order on every
   * run. A split is larger than {@code maxBytes} only if the source cannot divide it.
   */
  List<Split> splits(long maxBytes) throws IOException;

  /** Names the hosts on which one of this source's splits is cheapest to read, if there are any. */
  default List<String> hosts(Split split) throws IOException {
    return List.of();
  }

  /** Lists the regions from which keys are sampled. Their sizes add up to {@link #bytes}. */
  List<SampleRegion> sampleRegions();

  /**
   * Names the state of the table that is read, such as "Delta Lake version 7", if it has a name.
   */
  default Optional<String> snapshot() {
    return Optional.empty();
  }

  /** Names one class from each connector's jar that a cluster's tasks need to read this source. */
  default List<String> taskLibraries() {
    return List.of();
  }

  /** Gives what a task needs in order to read this source's splits. */
  SplitReader.Factory readerFactory();
}
