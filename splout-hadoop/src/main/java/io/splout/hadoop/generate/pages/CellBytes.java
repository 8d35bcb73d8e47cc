package io.splout.hadoop.generate.pages;

import static io.splout.hadoop.generate.pages.PageFile.PAGE_BYTES;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Turns a record into a cell. The end of a long record goes to a chain of overflow pages, each of
 * which starts with the number of the next. How much stays in the cell is fixed by the file format,
 * and differs between tables and indexes.
 */
final class CellBytes {
  private static final int MOST_IN_A_TABLE = PAGE_BYTES - 35;
  private static final int MOST_IN_AN_INDEX = (PAGE_BYTES - 12) * 64 / 255 - 23;
  private static final int LEAST_IF_OVERFLOWING = (PAGE_BYTES - 12) * 32 / 255 - 23;
  private static final int OVERFLOW_BYTES = PAGE_BYTES - Integer.BYTES;

  private final PageFile file;
  private final boolean ofTable;
  private final byte[] bytes = new byte[PAGE_BYTES];

  CellBytes(PageFile file, boolean ofTable) {
    this.file = file;
    this.ofTable = ofTable;
  }

  byte[] bytes() {
    return bytes;
  }

  /** Returns the cell's length. Only a table's cell holds the row's number outside the record. */
  int encode(RecordBytes record, long rowId) throws IOException {
    int at = RecordBytes.putVarint(record.length(), bytes, 0);
    at = ofTable ? RecordBytes.putVarint(rowId, bytes, at) : at;
    int local = localBytes(record.length());
    System.arraycopy(record.bytes(), 0, bytes, at, local);
    if (local == record.length()) {
      return at + local;
    }
    ByteBuffer.wrap(bytes).putInt(at + local, file.nextPage());
    ByteBuffer page = ByteBuffer.allocate(PAGE_BYTES);
    for (int start = local; start < record.length(); start += OVERFLOW_BYTES) {
      int count = Math.min(OVERFLOW_BYTES, record.length() - start);
      boolean isLast = start + count == record.length();
      page.clear().putInt(isLast ? 0 : PageFile.after(file.nextPage()));
      page.put(record.bytes(), start, count);
      Arrays.fill(page.array(), page.position(), PAGE_BYTES, (byte) 0);
      file.append(page.array());
    }
    return at + local + Integer.BYTES;
  }

  private int localBytes(int length) {
    int most = ofTable ? MOST_IN_A_TABLE : MOST_IN_AN_INDEX;
    if (length <= most) {
      return length;
    }
    int fillingLastPage = LEAST_IF_OVERFLOWING + (length - LEAST_IF_OVERFLOWING) % OVERFLOW_BYTES;
    return fillingLastPage <= most ? fillingLastPage : LEAST_IF_OVERFLOWING;
  }
}
