package io.splout.hadoop.filesystem;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Reads and writes files without the {@code .crc} files that Hadoop adds on a local disk. A
 * tablespace's manifest already has checksums.
 */
public final class PlainFiles {
  private PlainFiles() {}

  public static FileSystem fileSystem(Path path, Configuration conf) throws IOException {
    String scheme = path.toUri().getScheme();
    boolean local =
        "file".equals(scheme == null ? FileSystem.getDefaultUri(conf).getScheme() : scheme);
    if (local && conf.get("fs.file.impl") == null) {
      // Hadoop's own lookup would log the user in and load every kind of file system first.
      FileSystem disk = new LocalDisk();
      disk.initialize(disk.getUri(), conf);
      return disk;
    }
    Buckets.reach(path, conf);
    FileSystem fileSystem = path.getFileSystem(conf);
    return fileSystem instanceof ChecksumFileSystem checked
        ? checked.getRawFileSystem()
        : fileSystem;
  }

  public static void write(FileSystem fileSystem, Path file, byte[] content) throws IOException {
    try (OutputStream output = fileSystem.create(file)) {
      output.write(content);
    }
  }

  public static byte[] read(FileSystem fileSystem, Path file) throws IOException {
    try (InputStream input = fileSystem.open(file)) {
      return input.readAllBytes();
    }
  }

  /** Lists a folder in order of name. A folder that does not exist counts as empty. */
  public static List<FileStatus> list(FileSystem fileSystem, Path folder) throws IOException {
    try {
      return Arrays.stream(fileSystem.listStatus(folder)).sorted().toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  /** Renames a file or throws, whereas Hadoop reports most failures by returning false. */
  public static void rename(FileSystem fileSystem, Path from, Path to) throws IOException {
    if (!fileSystem.rename(from, to)) {
      throw new IOException("Could not rename " + from + " to " + to);
    }
  }
}
