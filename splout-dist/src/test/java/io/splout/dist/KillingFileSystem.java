package io.splout.dist;

import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.util.Progressable;

/**
 * The local disk, for a process that is to be killed at an exact step. Each change is described in
 * words such as {@code rename FROM TO}. Just before the first one that matches the pattern in the
 * environment variable {@link #STEP}, the process gets SIGKILL.
 */
public final class KillingFileSystem extends LocalFileSystem {
  static final String STEP = "KILL_BEFORE";

  public KillingFileSystem() {
    super(new Disk());
  }

  static final class Disk extends RawLocalFileSystem {
    @Override
    public FSDataOutputStream create(
        Path file, boolean overwrite, int buffer, short copies, long block, Progressable progress)
        throws IOException {
      before("create " + file);
      return super.create(file, overwrite, buffer, copies, block, progress);
    }

    @Override
    public boolean mkdirs(Path folder) throws IOException {
      before("mkdirs " + folder);
      return super.mkdirs(folder);
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
      before("rename " + from + " " + to);
      return super.rename(from, to);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      if (exists(path)) {
        before("delete " + path);
      }
      return super.delete(path, recursive);
    }

    private static void before(String change) throws IOException {
      if (change.matches(System.getenv(STEP))) {
        new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start();
        // The signal ends this wait, so the change is never made.
        new Semaphore(0).acquireUninterruptibly();
      }
    }
  }
}
