package io.splout.hadoop.generate.pages;

import static io.splout.hadoop.generate.pages.PageFile.PAGE_BYTES;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * One page of a b-tree while it is being filled. After its header come the offsets of its cells,
 * and the cells themselves grow from its end towards them.
 */
final class Page {
  enum Kind {
    INDEX_INTERIOR(2),
    TABLE_INTERIOR(5),
    INDEX_LEAF(10),
    TABLE_LEAF(13);

    private final int code;

    Kind(int code) {
      this.code = code;
    }

    boolean isInterior() {
      return this == INDEX_INTERIOR || this == TABLE_INTERIOR;
    }
  }

  private final Kind kind;
  private final ByteBuffer bytes = ByteBuffer.allocate(PAGE_BYTES);

  /** In an interior page, each cell starts with the number of the child page to its left. */
  private final int childBytes;

  private final int headerBytes;
  private int cells;
  private int contentStart = PAGE_BYTES;

  Page(Kind kind) {
    this.kind = kind;
    childBytes = kind.isInterior() ? Integer.BYTES : 0;
    headerBytes = 8 + childBytes;
  }

  /** Adds a cell if it fits, and tells whether it did. A leaf ignores the child. */
  boolean add(int child, byte[] cell, int length) {
    int start = contentStart - childBytes - length;
    if (start < headerBytes + Short.BYTES * (cells + 1)) {
      return false;
    }
    if (childBytes > 0) {
      bytes.putInt(start, child);
    }
    System.arraycopy(cell, 0, bytes.array(), start + childBytes, length);
    bytes.putShort(headerBytes + Short.BYTES * cells++, (short) start);
    contentStart = start;
    return true;
  }

  /** Takes the last cell out again. The page must have at least two. */
  Cell removeLast() {
    int end = bytes.getShort(headerBytes + Short.BYTES * (--cells - 1));
    Cell last =
        new Cell(
            childBytes > 0 ? bytes.getInt(contentStart) : 0,
            Arrays.copyOfRange(bytes.array(), contentStart + childBytes, end));
    contentStart = end;
    return last;
  }

  /**
   * Returns the finished page, which lasts until the next cell is added, and starts an empty one.
   *
   * @param rightChild the child page after the last cell of an interior page
   */
  byte[] finish(int rightChild) {
    bytes.put(0, (byte) kind.code).putShort(3, (short) cells).putShort(5, (short) contentStart);
    if (childBytes > 0) {
      bytes.putInt(8, rightChild);
    }
    Arrays.fill(bytes.array(), headerBytes + Short.BYTES * cells, contentStart, (byte) 0);
    cells = 0;
    contentStart = PAGE_BYTES;
    return bytes.array();
  }

  /** A cell that is not in any page, with the child page to its left. */
  static final class Cell {
    final int child;
    final byte[] bytes;

    Cell(int child, byte[] bytes) {
      this.child = child;
      this.bytes = bytes;
    }
  }
}
