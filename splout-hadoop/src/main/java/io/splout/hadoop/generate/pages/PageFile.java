package io.splout.hadoop.generate.pages;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** A SQLite file that no connection has open, to which pages are added. Pages count from 1. */
public final class PageFile implements Closeable {
  public static final int PAGE_BYTES = 4096;

  /** SQLite locks bytes at 1 GiB, and never stores anything in the page that holds them. */
  private static final int LOCK_PAGE = (1 << 30) / PAGE_BYTES + 1;

  /** Where the file's header keeps the size of a page, and the number of pages. */
  private static final int PAGE_SIZE_OFFSET = 16;

  private static final int PAGE_COUNT_OFFSET = 28;
  private static final int BUFFERED_PAGES = 32;

  private final RandomAccessFile file;
  private final ByteBuffer unwritten = ByteBuffer.allocate(BUFFERED_PAGES * PAGE_BYTES);
  private int pages;

  public PageFile(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
    file.seek(PAGE_SIZE_OFFSET);
    if (file.readUnsignedShort() != PAGE_BYTES) {
      file.close();
      throw new IOException(path + " does not have pages of " + PAGE_BYTES + " bytes.");
    }
    pages = Math.toIntExact(file.length() / PAGE_BYTES);
  }

  /** Returns the number that the page after this one gets. */
  static int after(int page) {
    return page + 1 == LOCK_PAGE ? page + 2 : Math.addExact(page, 1);
  }

  int nextPage() {
    return after(pages);
  }

  /** Adds a page at the end, and returns its number. */
  int append(byte[] page) throws IOException {
    if (pages + 1 == LOCK_PAGE) {
      put(new byte[PAGE_BYTES]);
    }
    put(page);
    return pages;
  }

  private void put(byte[] page) throws IOException {
    unwritten.put(page);
    pages++;
    if (!unwritten.hasRemaining()) {
      flush();
    }
  }

  private void flush() throws IOException {
    file.seek((long) pages * PAGE_BYTES - unwritten.position());
    file.write(unwritten.array(), 0, unwritten.position());
    unwritten.clear();
  }

  /** Overwrites a page that SQLite has made, which is the root of an empty tree. */
  void replace(int number, byte[] page) throws IOException {
    file.seek((number - 1L) * PAGE_BYTES);
    file.write(page);
  }

  /** Writes what is left, and tells the header how long the file now is. */
  public void finish() throws IOException {
    flush();
    file.seek(PAGE_COUNT_OFFSET);
    file.write(ByteBuffer.allocate(Integer.BYTES).putInt(pages).array());
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
