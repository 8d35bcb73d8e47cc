package io.splout.hadoop.shipping;

import io.splout.hadoop.task.LocalShuffle;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Sends a cluster's tasks our code and the libraries that they load, wherever this process found
 * them: in the job jar, in separate jars, or in folders of classes.
 */
public final class JobJars {
  /** Hadoop's list of jars to upload, which {@code -libjars} also fills. */
  public static final String UPLOADS = "tmpjars";

  /** One class from each library of the tasks. */
  private static final List<String> LIBRARIES =
      List.of(
          "io.splout.json.Json",
          "com.fasterxml.jackson.annotation.JsonProperty",
          "com.fasterxml.jackson.core.JsonFactory",
          "com.fasterxml.jackson.databind.ObjectMapper",
          "de.siegmar.fastcsv.reader.CsvReader",
          "org.mozilla.javascript.Context",
          "org.sqlite.JDBC",
          // Input formats and their codecs. Hadoop brings Snappy.
          "org.apache.parquet.hadoop.ParquetFileReader",
          "org.apache.parquet.schema.MessageType",
          "org.apache.parquet.io.InputFile",
          "org.apache.parquet.column.values.bitpacking.Packer",
          "org.apache.parquet.format.FileMetaData",
          "shaded.parquet.com.fasterxml.jackson.core.JsonFactory",
          "org.apache.commons.pool.ObjectPool",
          "org.locationtech.jts.geom.Geometry",
          "org.apache.orc.OrcFile",
          "org.apache.orc.OrcProto",
          "org.apache.orc.impl.HadoopShims",
          "org.threeten.extra.chrono.JulianChronology",
          "org.apache.avro.Schema",
          "cascading.tuple.Tuple",
          "cascading.tuple.hadoop.TupleSerialization",
          "com.github.luben.zstd.Zstd",
          "io.airlift.compress.Compressor",
          "net.jpountz.lz4.LZ4Factory",
          "org.tukaani.xz.XZ",
          "org.apache.commons.compress.compressors.CompressorInputStream",
          "org.apache.commons.codec.digest.XXHash32",
          "org.apache.commons.io.IOUtils",
          "org.apache.commons.lang3.StringUtils");

  private JobJars() {}

  /**
   * Also ships the jars that hold {@code userClasses}. Does nothing for a local job, whose tasks
   * share this process.
   */
  public static void addTo(Job job, Class<?>... userClasses) throws IOException {
    addTo(job, List.of(), userClasses);
  }

  /** Also ships the jars of a connector, each of which is named by one of its classes. */
  public static void addTo(Job job, List<String> connectorClasses, Class<?>... userClasses)
      throws IOException {
    Configuration conf = job.getConfiguration();
    if (LocalShuffle.isLocal(conf)) {
      return;
    }
    Set<Path> homes = new LinkedHashSet<>(ClassHomes.of(LIBRARIES));
    homes.addAll(ClassHomes.of(connectorClasses));
    for (Class<?> type : userClasses) {
      homes.add(ClassHomes.of(type));
    }
    Path ours = ClassHomes.of(JobJars.class);
    homes.remove(ours);
    Path jobJar = ClassHomes.asJar(ours);
    job.setJar(jobJar.toString());
    Set<String> uploads = new LinkedHashSet<>(conf.getStringCollection(UPLOADS));
    try (JarFile nested = new JarFile(jobJar.toFile())) {
      for (Path home : homes) {
        if (nested.getEntry("lib/" + home.getFileName()) == null) {
          uploads.add(ClassHomes.asJar(home).toUri().toString());
        }
      }
    }
    if (!uploads.isEmpty()) {
      conf.setStrings(UPLOADS, uploads.toArray(String[]::new));
    }
    S3Tasks.addTo(job);
    // Tasks then prefer these jars to the cluster's, while Hadoop keeps its own versions.
    conf.setBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);
  }
}
