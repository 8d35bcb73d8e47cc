package io.splout.hadoop.generate.pages;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One level of a b-tree, in which the cell between two pages moves up to the level above. That is
 * so for every level of an index, and for the interior levels of a table.
 */
final class Level {
  private final PageFile file;
  private final Page page;
  private final Page.Kind kindAbove;
  private @Nullable Level above;

  /** The cell that did not fit. It can move up only once another follows it to start a new page. */
  private Page.@Nullable Cell waiting;

  Level(PageFile file, Page.Kind kind) {
    this.file = file;
    page = new Page(kind);
    kindAbove = kind == Page.Kind.TABLE_INTERIOR ? kind : Page.Kind.INDEX_INTERIOR;
  }

  void add(int child, byte[] cell, int length) throws IOException {
    if (waiting != null) {
      moveUp(waiting);
      waiting = null;
    }
    if (!page.add(child, cell, length)) {
      waiting = new Page.Cell(child, Arrays.copyOf(cell, length));
    }
  }

  /** Ends the current page, and makes the cell its separator from the next one. */
  private void moveUp(Page.Cell separator) throws IOException {
    if (above == null) {
      above = new Level(file, kindAbove);
    }
    above.add(file.append(page.finish(separator.child)), separator.bytes, separator.bytes.length);
  }

  /** Writes the last page of this level and of those above it. The topmost becomes the root. */
  void finish(int rightChild, int root) throws IOException {
    Page.Cell last = waiting;
    if (last != null) {
      // No page may be empty, so the cell before the last one separates the two pages.
      moveUp(page.removeLast());
      page.add(last.child, last.bytes, last.bytes.length);
    }
    if (above == null) {
      file.replace(root, page.finish(rightChild));
    } else {
      above.finish(file.append(page.finish(rightChild)), root);
    }
  }
}
