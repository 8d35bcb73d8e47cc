package io.splout.hadoop.generate.pages;

import io.splout.hadoop.row.Row;
import java.io.IOException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills an empty table. Its rows are numbered from 1 in the order in which they come. */
public final class TableTree {
  private final PageFile file;
  private final int root;
  private final RecordBytes record;
  private final CellBytes cell;
  private final Page leaf = new Page(Page.Kind.TABLE_LEAF);
  private final byte[] separator = new byte[RecordBytes.LONGEST_VARINT];
  private @Nullable Level above;
  private long rows;

  public TableTree(PageFile file, int root, int columns) {
    this.file = file;
    this.root = root;
    record = new RecordBytes(IntStream.range(0, columns).toArray(), false);
    cell = new CellBytes(file, true);
  }

  /** Returns the row's number. */
  public long add(Row row) throws IOException {
    long rowId = rows + 1;
    record.encode(row, rowId);
    int length = cell.encode(record, rowId);
    if (!leaf.add(0, cell.bytes(), length)) {
      // A table's rows all stay in its leaves. The level above gets only each leaf's last number.
      if (above == null) {
        above = new Level(file, Page.Kind.TABLE_INTERIOR);
      }
      above.add(file.append(leaf.finish(0)), separator, RecordBytes.putVarint(rows, separator, 0));
      leaf.add(0, cell.bytes(), length);
    }
    rows = rowId;
    return rowId;
  }

  public void finish() throws IOException {
    if (above == null) {
      file.replace(root, leaf.finish(0));
    } else {
      above.finish(file.append(leaf.finish(0)), root);
    }
  }
}
