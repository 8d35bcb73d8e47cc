package io.splout.hadoop.input.hive;

import static io.splout.hadoop.input.Constant.NULL_PARTITION;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.HiveSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.filesystem.Buckets;
import io.splout.hadoop.input.Constant;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.FileGroup;
import io.splout.hadoop.input.InputFiles;
import io.splout.hadoop.input.ReadSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Turns what the metastore says of a table into groups of files, one for each partition. */
final class HiveTable {
  private static final Pattern TRANSACTION_FOLDER =
      Pattern.compile("/(base_\\d{7,}|(delete_)?delta_\\d{7,})[^/]*/");
  private static final short EXAMPLES = 3;

  private final Table table;
  private final Configuration conf;
  private final InputFiles inputFiles;
  private final String name;
  private final Map<String, String> tableProperties;
  private final List<FileColumn> columns;
  private final List<FileColumn> keys;

  private HiveTable(Table table, Configuration conf) {
    this.table = table;
    this.conf = conf;
    inputFiles = new InputFiles(conf);
    name = "The Hive table %s.%s".formatted(table.getDbName(), table.getTableName());
    tableProperties = properties(table.getSd(), table.getParameters());
    checkKind();
    columns = columns(table.getSd().getCols());
    keys = columns(table.getPartitionKeys());
  }

  static List<FileGroup> groups(HiveSpec spec, MetastoreSettings settings, Configuration conf)
      throws IOException {
    HiveTable table;
    List<Partition> partitions;
    try (Metastore metastore = Metastore.connect(settings)) {
      table = new HiveTable(metastore.table(fold(spec.dbName()), fold(spec.tableName())), conf);
      partitions = table.partitions(metastore, spec.filter());
    }
    return table.groups(partitions);
  }

  static String icebergMetadata(String database, String name, MetastoreSettings settings)
      throws IOException {
    try (Metastore metastore = Metastore.connect(settings)) {
      Table table = metastore.table(fold(database), fold(name));
      Map<String, String> properties = Objects.requireNonNullElse(table.getParameters(), Map.of());
      String location = properties.get("metadata_location");
      if (location == null || !"iceberg".equalsIgnoreCase(properties.get("table_type"))) {
        throw SploutException.badInput(
            "The metastore names no Iceberg metadata for %s.%s. Read a plain Hive table as a HIVE input, and an Iceberg table that only its folder describes by 'paths'."
                .formatted(database, name));
      }
      return location;
    }
  }

  private static String fold(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** Refuses the kinds of table whose rows cannot be found by simply reading their files. */
  private void checkKind() {
    String type = Objects.requireNonNullElse(table.getTableType(), "");
    String handler = tableProperties.get("storage_handler");
    String format = property("table_type");
    String provider = property("spark.sql.sources.provider");
    if (type.endsWith("VIEW")) {
      throw unreadable(name, "is a view");
    } else if (property("transactional").equals("true")) {
      boolean insertOnly = property("transactional_properties").equals("insert_only");
      throw unreadable(name, insertOnly ? "is transactional (insert-only)" : "is transactional");
    } else if (format.equals("iceberg") || (handler != null && handler.contains("Iceberg"))) {
      throw SploutException.badInput(
          "%s is an Iceberg table. Read it with the 'inputType' ICEBERG, the metastore's thrift:// address as 'catalogUri', and the 'table' %s.%s."
              .formatted(name, table.getDbName(), table.getTableName()));
    } else if (handler != null) {
      throw unreadable(name, "is kept by the storage handler " + handler);
    } else if (format.matches("delta|hudi|paimon")) {
      throw unreadable(name, "has the table format " + format);
    } else if (!provider.matches("|hive|parquet|orc")) {
      throw unreadable(name, "is a Spark table of the format " + provider);
    } else if (!table.isSetSd() || table.getSd().getColsSize() == 0) {
      throw unreadable(name, "has no columns in the metastore");
    } else if (!provider.isEmpty() && hasSparksPlaceholder()) {
      throw unreadable(name, "has columns that only Spark can read from the metastore");
    }
  }

  private String property(String key) {
    return fold(tableProperties.getOrDefault(key, tableProperties.getOrDefault(upper(key), "")));
  }

  private static String upper(String key) {
    return key.toUpperCase(Locale.ROOT);
  }

  private boolean hasSparksPlaceholder() {
    FieldSchema first = table.getSd().getCols().get(0);
    return table.getSd().getColsSize() == 1
        && first.getName().equals("col")
        && first.getType().equals("array<string>");
  }

  static SploutException unreadable(String subject, String reason) {
    return SploutException.badInput(
        ("%s %s, which Splout cannot read correctly. Copy it with CREATE EXTERNAL TABLE ... STORED"
                + " AS PARQUET AS SELECT ..., and read the copy.")
            .formatted(subject, reason));
  }

  private List<FileColumn> columns(@Nullable List<FieldSchema> fields) {
    List<FileColumn> found = new ArrayList<>();
    for (FieldSchema field : Objects.requireNonNullElse(fields, List.<FieldSchema>of())) {
      String column = "has the column '%s' of type %s".formatted(field.getName(), field.getType());
      found.add(
          HiveTypes.column(field.getName(), field.getType())
              .orElseThrow(() -> unreadable(name, column)));
    }
    return found;
  }

  private List<Partition> partitions(Metastore metastore, @Nullable String filter) {
    if (keys.isEmpty()) {
      if (filter != null) {
        throw SploutException.badInput(
            name + " is not partitioned, and 'hiveFilter' only picks partitions. Remove it.");
      }
      return List.of();
    }
    List<Partition> found =
        filter == null ? metastore.partitions(table) : matching(metastore, filter);
    if (found.isEmpty()) {
      List<String> some = metastore.partitionNames(table, EXAMPLES);
      throw SploutException.badInput(
          some.isEmpty()
              ? name + " has no partitions. If its folders hold data, run MSCK REPAIR TABLE on it."
              : "%s has no partition that matches the 'hiveFilter' %s. Its first are %s."
                  .formatted(name, filter, String.join(", ", some)));
    }
    return found.stream().sorted(Comparator.comparing(this::label)).toList();
  }

  /**
   * Asks the metastore for the partitions that pass a filter. One with a NULL value is kept only if
   * it also passes the part of the filter that does not depend on that value.
   */
  private List<Partition> matching(Metastore metastore, String filter) {
    Map<Set<String>, Set<String>> passingByNullColumns = new HashMap<>();
    List<Partition> matches = new ArrayList<>();
    for (Partition partition : metastore.partitions(table, filter)) {
      Set<String> nullColumns = nullColumns(partition);
      if (nullColumns.isEmpty()
          || passingByNullColumns
              .computeIfAbsent(nullColumns, nulls -> passingWhereNull(metastore, filter, nulls))
              .contains(label(partition))) {
        matches.add(partition);
      }
    }
    return matches;
  }

  private Set<String> passingWhereNull(
      Metastore metastore, String filter, Set<String> nullColumns) {
    return PartitionFilter.whereNull(filter, nullColumns).stream()
        .flatMap(rest -> metastore.partitions(table, rest).stream())
        .map(this::label)
        .collect(Collectors.toSet());
  }

  private Set<String> nullColumns(Partition partition) {
    Set<String> names = new HashSet<>();
    for (int i = 0; i < keys.size(); i++) {
      if (partition.getValues().get(i).equals(NULL_PARTITION)) {
        names.add(fold(keys.get(i).name()));
      }
    }
    return names;
  }

  private String label(Partition partition) {
    List<String> pairs = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      pairs.add(keys.get(i).name() + "=" + partition.getValues().get(i));
    }
    return String.join("/", pairs);
  }

  private List<FileGroup> groups(List<Partition> partitions) throws IOException {
    if (keys.isEmpty()) {
      return List.of(group(name, table.getSd(), tableProperties, List.of()));
    }
    // The first group has no files. It declares the present columns, which old partitions may lack.
    List<FileGroup> groups = new ArrayList<>();
    groups.add(
        new FileGroup(
            new ReadSettings(InputType.HIVE, TextSpec.DEFAULT, columns), List.of(), List.of()));
    for (Partition partition : partitions) {
      List<Constant> values = new ArrayList<>();
      for (int i = 0; i < keys.size(); i++) {
        String value = partition.getValues().get(i);
        values.add(new Constant(keys.get(i), value.equals(NULL_PARTITION) ? null : value));
      }
      Map<String, String> properties = new HashMap<>(tableProperties);
      properties.putAll(properties(partition.getSd(), partition.getParameters()));
      String subject = "%s, in its partition %s,".formatted(name, label(partition));
      groups.add(group(subject, partition.getSd(), properties, values));
    }
    return groups;
  }

  private static Map<String, String> properties(
      @Nullable StorageDescriptor storage, @Nullable Map<String, String> own) {
    Map<String, String> properties = new HashMap<>();
    if (storage != null && storage.isSetSerdeInfo() && storage.getSerdeInfo().isSetParameters()) {
      properties.putAll(storage.getSerdeInfo().getParameters());
    }
    properties.putAll(Objects.requireNonNullElse(own, Map.of()));
    return properties;
  }

  private FileGroup group(
      String subject,
      StorageDescriptor storage,
      Map<String, String> properties,
      List<Constant> values)
      throws IOException {
    String serde = storage.isSetSerdeInfo() ? storage.getSerdeInfo().getSerializationLib() : null;
    ReadSettings settings =
        new StorageFormat(subject, String.valueOf(storage.getInputFormat()), "" + serde, properties)
            .settings(columns, storage.getColsSize());
    return new FileGroup(settings, values, files(subject, storage.getLocation()));
  }

  private List<FileStatus> files(String subject, @Nullable String location) throws IOException {
    if (location == null || location.isEmpty()) {
      throw unreadable(subject, "has no location");
    }
    Path folder = new Path(location);
    Buckets.reach(folder, conf);
    if (!folder.getFileSystem(conf).exists(folder)) {
      throw SploutException.badInput(
          "%s lies in %s, which does not exist. Restore the folder%s."
              .formatted(
                  subject,
                  location,
                  keys.isEmpty() ? "" : ", drop the partition, or leave it out with 'hiveFilter'"));
    }
    List<FileStatus> files = inputFiles.list(List.of(location));
    for (FileStatus file : files) {
      String path = file.getPath().toUri().getPath();
      int inFolder = Math.min(path.length(), folder.toUri().getPath().length());
      if (TRANSACTION_FOLDER.matcher(path).find(inFolder)) {
        throw unreadable(subject, "holds a transactional table's files, such as " + file.getPath());
      }
    }
    // Hive leaves a file of no bytes for an empty bucket, whatever the format.
    return files.stream().filter(file -> file.getLen() > 0).toList();
  }
}
