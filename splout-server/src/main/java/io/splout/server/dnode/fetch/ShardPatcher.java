package io.splout.server.dnode.fetch;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.splout.manifest.ShardChanges;
import io.splout.server.dnode.store.DiskSpace;
import io.splout.server.sqlite.ShardEditor;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Makes a shard's new file from a copy of its earlier file and an update's changes.
 *
 * @param limiter paces the copying and the checksum, so that queries stay quick
 */
record ShardPatcher(DiskSpace disk, RateLimiter limiter) {
  /** Writes the new file to {@code staged}, and returns the checksum that it turned out to have. */
  String patch(Path base, Path packedChanges, Path staged, ProgressListener progress)
      throws IOException, InterruptedException {
    Path changes = disk.store().newStagingFile();
    try (FileChannel copy = FileChannel.open(staged, CREATE_NEW, WRITE)) {
      ShardChanges.unpack(Files.newInputStream(packedChanges), changes);
      copy(base, copy, progress);
      long bytes = copy.size();
      ShardEditor.apply(staged, changes, () -> progress.advanced(1, bytes));
      return checksumWhileSyncing(staged, copy, (count, total) -> progress.advanced(count, bytes));
    } finally {
      Files.deleteIfExists(changes);
    }
  }

  private void copy(Path base, FileChannel copy, ProgressListener progress)
      throws IOException, InterruptedException {
    try (FileChannel original = FileChannel.open(base)) {
      long size = original.size();
      for (long done = 0; done < size; ) {
        disk.require(size - done);
        int count = (int) original.transferTo(done, limiter.chunkBytes(), copy);
        if (count == 0) {
          throw new EOFException(base + " shrank while it was copied");
        }
        done += count;
        progress.advanced(count, done);
        limiter.pay(count);
      }
    }
  }

  /** The disk writes the file out while the processor reads it, which saves the time of one. */
  private String checksumWhileSyncing(Path staged, FileChannel written, ProgressListener progress)
      throws IOException, InterruptedException {
    FutureTask<Boolean> sync =
        new FutureTask<>(
            () -> {
              written.force(false);
              return true;
            });
    new Thread(sync, "fetch-sync").start();
    try (InputStream input = Files.newInputStream(staged)) {
      String sha256 = Checksums.of(input, limiter, progress);
      sync.get();
      return sha256;
    } catch (ExecutionException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
