package io.splout.hadoop.input;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;

/**
 * A range of a file's bytes. It owns the rows that its format assigns to that range, so pieces that
 * cover a file hold each of its rows once.
 *
 * @param probe whether the piece is only a sample, for which a quick guess at its rows will do
 */
public record Piece(Path file, long start, long length, boolean probe) {
  public Piece(Path file, long start, long length) {
    this(file, start, length, false);
  }

  public long end() {
    return start + length;
  }

  /** Names the hosts that store the piece's first block. */
  public List<String> hosts(Configuration conf) throws IOException {
    BlockLocation[] blocks = file.getFileSystem(conf).getFileBlockLocations(file, start, 1);
    return blocks.length == 0 ? List.of() : List.of(blocks[0].getHosts());
  }
}
