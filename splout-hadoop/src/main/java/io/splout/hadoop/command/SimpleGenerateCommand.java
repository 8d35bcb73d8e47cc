package io.splout.hadoop.command;

import io.splout.cli.ColumnOptions;
import io.splout.cli.CommonOptions;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.ColumnFormats;
import io.splout.hadoop.descriptor.HiveSpec;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TableBuilder;
import io.splout.hadoop.descriptor.TablespaceBuilder;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.generate.Generator;
import io.splout.hadoop.input.InputFiles;
import io.splout.hadoop.input.guess.FileTypes;
import io.splout.hadoop.input.guess.GivenColumns;
import io.splout.hadoop.input.guess.HeaderChecks;
import io.splout.hadoop.input.guess.TextColumns;
import io.splout.hadoop.logging.HadoopLogs;
import io.splout.hadoop.sample.SamplingType;
import io.splout.manifest.TablespaceLayout;
import io.splout.schema.ColumnType;
import io.splout.schema.Schema;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splout simple-generate}: a tablespace of one table, described by flags. */
@Command(
    name = "simple-generate",
    description = "Builds a tablespace of one table, with no descriptor.",
    sortOptions = false,
    abbreviateSynopsis = true,
    requiredOptionMarker = '*')
final class SimpleGenerateCommand implements Callable<Integer> {
  @Option(
      names = {"-tb", "--tablespace"},
      required = true,
      paramLabel = "NAME",
      description = "The tablespace's name.")
  private String tablespace;

  @Option(
      names = {"-t", "--table"},
      required = true,
      paramLabel = "NAME",
      description = "The table's name.")
  private String table;

  @Option(
      names = {"-i", "--input"},
      paramLabel = "PATH",
      description = "A file, folder or glob. Repeat it for several.")
  private List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-s", "--schema"},
      paramLabel = "COLUMNS",
      description =
          "Such as \"id:int, name:string\". Default: from the files, or from text and its header.")
  private @Nullable String schema;

  @Option(
      names = {"-pby", "--partitionby"},
      required = true,
      paramLabel = "COLUMN,...",
      description = "The key's columns.")
  private String partitionBy;

  @Option(
      names = {"-p", "--partitions"},
      required = true,
      paramLabel = "N",
      description = "How many shards to make.")
  private int partitions;

  @Option(
      names = {"-idx", "--index"},
      paramLabel = "COLUMN,...",
      description = "One index. Repeat it for several.")
  private List<String> indexes = new ArrayList<>();

  @Option(
      names = {"-it", "--inputType"},
      paramLabel = "TYPE",
      description =
          "TEXT, JSON, PARQUET, ORC, AVRO, TUPLE, CASCADING or HIVE. Default: from the files.")
  private @Nullable String inputType;

  @Option(
      names = {"-st", "--samplingType"},
      paramLabel = "TYPE",
      description = "RANDOM (the default) samples the keys; FULL_SCAN reads them all.")
  private SamplingType sampling = SamplingType.RANDOM;

  @Option(
      names = {"-e", "--engine"},
      paramLabel = "CLASS",
      description = "Only ${DEFAULT-VALUE}, which is SQLite.")
  private String engine = TablespaceLayout.ENGINE;

  @Option(
      names = "--max-bad-rows",
      paramLabel = "N",
      description = "How many rows may be rejected before the build fails (default: 0).")
  private int maxBadRows;

  @Option(
      names = {"-cc", "--cascadingColumns"},
      paramLabel = "COLUMN,...",
      description = "Names the fields of Cascading's tuples.")
  private @Nullable String cascadingColumns;

  @Option(
      names = {"-hdb", "--hiveDbName"},
      paramLabel = "NAME",
      description = "The Hive table's database (default: default).")
  private @Nullable String hiveDatabase;

  @Option(
      names = {"-htn", "--hiveTableName"},
      paramLabel = "NAME",
      description = "A Hive table to read, in place of --input.")
  private @Nullable String hiveTable;

  @Option(
      names = {"-hfl", "--hiveFilter"},
      paramLabel = "CONDITION",
      description = "Picks the Hive table's partitions.")
  private @Nullable String hiveFilter;

  @Option(
      names = "--no-header",
      description = "The first line is a row, though it looks like a header.")
  private boolean noHeader;

  @Mixin private OutputOption output;
  @Mixin private TextOptions text;
  @Mixin private ColumnOptions columnOptions;
  @Mixin private HadoopOptions hadoop;
  @Mixin private CommonOptions common;
  @Spec private CommandSpec command;
  private @Nullable List<FileStatus> listed;

  @Override
  public Integer call() throws IOException, InterruptedException {
    HadoopLogs.configure(common.verbose());
    try {
      TablespaceLayout.checkEngine(engine);
      Configuration conf = hadoop.configuration(common);
      output.write(new Generator(conf, sampling, 1), List.of(spec(conf)), command.commandLine());
    } catch (SploutException e) {
      throw FlagNames.in(e);
    }
    return 0;
  }

  private TablespaceSpec spec(Configuration conf) throws IOException {
    Schema columns = schema == null ? null : Schema.parse(schema);
    InputSpec input = input(columns, conf);
    int emptyRows = 0;
    if (input.type() == InputType.TEXT && columns == null) {
      if (!input.textSpec().skipHeader()) {
        throw SploutException.usage(
            "Text needs a --schema, such as \"id:int, name:string\", or --skipheading if a header names its columns.");
      }
      input = withGuessedDialect(input, conf);
      PrintWriter err = command.commandLine().getErr();
      TextColumns.Found found =
          new TextColumns(input, conf)
              .scan(
                  List.of(partitionBy.split(",", -1)),
                  columnOptions,
                  maxBadRows,
                  note -> err.println(FlagNames.in(note)));
      columns = found.schema();
      input = found.input();
      emptyRows = found.emptyRows();
      err.println("The schema is: " + columns);
      if (!input.textSpec().columnFormats().isEmpty()) {
        err.println("The formats are: " + ColumnFormats.toJson(input.textSpec().columnFormats()));
      }
    } else if (input.type() == InputType.TEXT && columns != null) {
      refuseUnskippedHeader(input, columns, conf);
      TextSpec.Builder formatted =
          input.textSpec().toBuilder().columnFormats(GivenColumns.formats(columnOptions, columns));
      input = new InputSpec(InputType.TEXT, inputs, formatted.build());
    }
    TableBuilder only =
        new TableBuilder(table)
            .inputs(input)
            .partitionBy(partitionBy)
            .indexes(indexes.toArray(String[]::new));
    if (columns != null) {
      only.schema(columns);
    }
    return new TablespaceBuilder(tablespace, partitions)
        .maxBadRows(maxBadRows + emptyRows)
        .partitioned(only.build())
        .build();
  }

  /** The guesses share one listing, which takes long in a large folder on S3. */
  private List<FileStatus> files(Configuration conf) throws IOException {
    if (listed == null) {
      listed = InputFiles.list(new InputSpec(InputType.TEXT, inputs), conf);
    }
    return listed;
  }

  private InputSpec withGuessedDialect(InputSpec input, Configuration conf) throws IOException {
    if (!input.textSpec().fixedWidthFields().isEmpty()) {
      return input;
    }
    TextSpec guessed = text.dialect().find(files(conf), text.builder(), conf);
    return new InputSpec(InputType.TEXT, inputs, guessed);
  }

  private void refuseUnskippedHeader(InputSpec input, Schema columns, Configuration conf)
      throws IOException {
    if (!noHeader
        && !input.textSpec().skipHeader()
        && columns.columns().stream().allMatch(column -> column.type() == ColumnType.STRING)) {
      files(conf).stream()
          .filter(file -> file.getLen() > 0)
          .findFirst()
          .ifPresent(
              file ->
                  HeaderChecks.refuseUnskipped(file.getPath(), input.textSpec(), columns, conf));
    }
  }

  private InputSpec input(@Nullable Schema columns, Configuration conf) throws IOException {
    InputType named = inputType == null ? null : InputType.named(inputType);
    HiveSpec hive = null;
    if (hiveTable != null) {
      String database = Objects.requireNonNullElse(hiveDatabase, HiveSpec.DEFAULT_DATABASE);
      hive = new HiveSpec(database, hiveTable, hiveFilter);
    } else if (named == InputType.HIVE || hiveDatabase != null || hiveFilter != null) {
      throw SploutException.usage("Give --hiveTableName: the Hive table to read.");
    } else if (inputs.isEmpty()) {
      throw SploutException.usage("Give --input: a file, folder or glob.");
    }
    TextSpec written = text.builder().build();
    InputType type = named == null ? impliedType(written, columns, conf) : named;
    if (type != InputType.TEXT && !(written.equals(TextSpec.DEFAULT) && columnOptions.isEmpty())) {
      throw SploutException.usage("The flags that describe text do not apply to " + type + ".");
    }
    List<String> fields = cascadingColumns == null ? List.of() : List.of(cascadingColumns);
    return new InputSpec(type, inputs, written, fields, hive);
  }

  /**
   * Chooses the type when --inputType is absent. Given a schema, files that Splout 0.3 could have
   * read as text are still read as text.
   */
  private InputType impliedType(TextSpec written, @Nullable Schema columns, Configuration conf)
      throws IOException {
    if (hiveTable != null) {
      return InputType.HIVE;
    }
    if (cascadingColumns != null) {
      return InputType.CASCADING;
    }
    if (!written.equals(TextSpec.DEFAULT)) {
      return InputType.TEXT;
    }
    List<FileStatus> files = files(conf);
    if (columns == null) {
      return FileTypes.of(files, conf);
    }
    Map<InputType, Path> found = FileTypes.examples(files, conf);
    Path json = found.get(InputType.JSON);
    boolean lines =
        json != null && (columns.columns().size() == 1 || FileTypes.byName(json).isEmpty());
    return found.size() != 1 || lines ? InputType.TEXT : found.keySet().iterator().next();
  }
}
