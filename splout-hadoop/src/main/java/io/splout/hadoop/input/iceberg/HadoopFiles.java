package io.splout.hadoop.input.iceberg;

import io.splout.hadoop.filesystem.Buckets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Lets Iceberg read, and never write, through Hadoop's file systems. */
final class HadoopFiles implements FileIO {
  private static final long serialVersionUID = 1;

  private final transient Configuration job;
  private final transient Configuration conf;

  HadoopFiles(Configuration job) {
    this.job = job;
    conf = new Configuration(job);
    // Pages are read as from a PARQUET input: verified, and one range after another.
    conf.setBoolean("parquet.page.verify-checksum.enabled", true);
    conf.setBoolean("parquet.hadoop.vectored.io.enabled", false);
  }

  Configuration conf() {
    return conf;
  }

  /** Hadoop knows S3 as s3a://, unless the cluster brings its own file system for the scheme. */
  Path path(String location) {
    Path path = new Path(location);
    String scheme = path.toUri().getScheme();
    if (("s3".equals(scheme) || "s3n".equals(scheme)) && !hasOwnFileSystem(scheme)) {
      path = new Path("s3a" + location.substring(scheme.length()));
    }
    // The job's own configuration must learn of the bucket, so that its tasks get the connector.
    Buckets.reach(path, job);
    Buckets.reach(path, conf);
    return path;
  }

  /** Hadoop's default for s3n:// is a class that only says that it was removed. */
  private boolean hasOwnFileSystem(String scheme) {
    String name = conf.get("fs." + scheme + ".impl");
    return name != null && !name.contains(".s3native.");
  }

  /** Gives the path in a form that means the same on every machine. */
  String qualified(String location) {
    Path path = path(location);
    try {
      return path.getFileSystem(conf).makeQualified(path).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public InputFile newInputFile(String location) {
    return HadoopInputFile.fromPath(path(location), conf);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    throw new UnsupportedOperationException("An input is never written: " + location);
  }

  @Override
  public void deleteFile(String location) {
    throw new UnsupportedOperationException("An input is never deleted: " + location);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
