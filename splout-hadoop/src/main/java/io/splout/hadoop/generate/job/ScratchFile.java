package io.splout.hadoop.generate.job;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.manifest.Sha256;
import java.io.Closeable;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalDirAllocator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.mapreduce.MRConfig;

/** A file on the local disk for SQLite to work on. Closing deletes it, and it can be used again. */
final class ScratchFile implements Closeable {
  private static final int COPY_BUFFER = 1 << 20;

  /** The size and the checksum of a file that has been stored. */
  record Stored(long bytes, String sha256) {}

  private final File file;
  private final Runnable progress;

  ScratchFile(Configuration conf, Runnable progress) throws IOException {
    this.progress = progress;
    file =
        new LocalDirAllocator(MRConfig.LOCAL_DIR)
            .createTmpFileForWrite("shard", LocalDirAllocator.SIZE_UNKNOWN, conf);
  }

  File file() {
    return file;
  }

  /**
   * Copies a tablespace's file here, and refuses it if it is not the one that the manifest names.
   */
  void fetch(FileSystem fileSystem, Path source, String sha256) throws IOException {
    String found;
    try (InputStream input = fileSystem.open(source);
        OutputStream copy = Files.newOutputStream(file.toPath())) {
      found = copy(input, copy, fileSystem.getFileStatus(source).getLen());
    } catch (FileNotFoundException e) {
      throw new SploutException(
          ErrorCode.BAD_INPUT, source + " is missing. Generate the tablespace again.", e);
    }
    if (!found.equals(sha256)) {
      throw SploutException.badInput(
          source + " does not match its checksum. Generate the tablespace again.");
    }
  }

  /** Puts the file in a file system. If that is the local one, it is moved and not copied. */
  Stored store(FileSystem fileSystem, Path target) throws IOException {
    long bytes = file.length();
    try (InputStream input = Files.newInputStream(file.toPath());
        OutputStream created = fileSystem.create(target)) {
      if (!(fileSystem instanceof RawLocalFileSystem disk)) {
        return new Stored(bytes, copy(input, created, bytes));
      }
      String sha256 = copy(input, OutputStream.nullOutputStream(), bytes);
      java.nio.file.Path place = disk.pathToFile(target).toPath();
      Files.setPosixFilePermissions(file.toPath(), Files.getPosixFilePermissions(place));
      Files.move(file.toPath(), place, StandardCopyOption.REPLACE_EXISTING);
      return new Stored(bytes, sha256);
    }
  }

  /** Returns the checksum of what it has copied. */
  private String copy(InputStream input, OutputStream output, long bytes) throws IOException {
    MessageDigest digest = Sha256.newDigest();
    byte[] buffer = new byte[(int) Math.min(COPY_BUFFER, bytes + 1)];
    for (int count = input.read(buffer); count > 0; count = input.read(buffer)) {
      digest.update(buffer, 0, count);
      output.write(buffer, 0, count);
      progress.run();
    }
    return Sha256.finish(digest);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(file.toPath());
  }
}
