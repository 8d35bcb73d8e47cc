package io.splout.hadoop.generate.pages;

import io.splout.hadoop.row.Row;
import java.io.IOException;

/** Fills an empty index from rows that come in its order. */
public final class IndexTree {
  private final int root;
  private final RecordBytes record;
  private final CellBytes cell;
  private final Level leaves;

  /**
   * @param columns the positions in a row of the indexed columns
   */
  public IndexTree(PageFile file, int root, int[] columns) {
    this.root = root;
    record = new RecordBytes(columns, true);
    cell = new CellBytes(file, false);
    leaves = new Level(file, Page.Kind.INDEX_LEAF);
  }

  public void add(Row row, long rowId) throws IOException {
    record.encode(row, rowId);
    leaves.add(0, cell.bytes(), cell.encode(record, rowId));
  }

  public void finish() throws IOException {
    leaves.finish(0, root);
  }
}
