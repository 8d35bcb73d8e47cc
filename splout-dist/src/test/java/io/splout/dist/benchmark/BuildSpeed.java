package io.splout.dist.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.dist.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Times whole {@code simple-generate} commands: from each format, at scale, and on other shapes.
 */
final class BuildSpeed {
  private static final Path SPLOUT = Shell.HOME.resolve("bin/splout");
  static final String TSV = "FORMAT csv, DELIMITER '\t', HEADER false";
  private static final String COLUMNS =
      "columns = {client_id: 'bigint', category: 'text', count: 'int'}";
  private static final String OF_TEXT = "-s client_id:long,category:string,count:int";

  /**
   * A table unlike the coupon join's. Its query reads numbers {@code i}, and their hashes {@code
   * h}.
   */
  private record Shape(String title, int divisor, String columns, String options, String flags) {}

  private static final List<Shape> SHAPES =
      List.of(
          new Shape(
              "50 columns",
              40,
              repeated("h %% (1000 + %d)", ","),
              TSV,
              "-pby c0 -s " + repeated("c%d:int", ",")),
          new Shape(
              "1 KB values",
              50,
              "h % 99999, repeat(md5(i::text), 32)",
              TSV,
              "-pby k -s k:long,v:string"),
          new Shape("A text key", 5, "'user' || h % 200000, i", TSV, "-pby k -s k:string,v:long"),
          new Shape(
              "A composite key",
              5,
              "'c' || h % 50, h % 9973, i",
              TSV,
              "-pby a,b -s a:string,b:int,v:long"),
          new Shape("Sorted input", 5, "i // 10, h % 1000", TSV, "-pby k -s k:long,v:int"),
          new Shape(
              "One hot key", 5, "if(h % 10 > 0, 7, i), h % 99991", TSV, "-pby k -s k:long,v:int"),
          new Shape(
              "Three declared indexes",
              10,
              "h % 99999, h % 1009, 'v' || h % 77, i",
              TSV,
              "-pby k -s k:long,a:int,b:string,c:long -idx a -idx b -idx c"),
          new Shape(
              "5,000 small files",
              10,
              "h % 99999 AS k, i, i * 5000 // max(i + 1) OVER () AS part",
              TSV + ", PARTITION_BY part",
              "-pby k -s k:long,v:long"));

  private final Shell shell;
  private final Path scratch;
  private final Data data;
  private final int rounds;
  private final Report report;

  BuildSpeed(Workbench bench, Data data, int rounds, Report report) throws IOException {
    shell = bench.shell("build-speed");
    scratch = bench.path("build-speed");
    this.data = data;
    this.rounds = rounds;
    this.report = report;
  }

  private static String repeated(String format, String separator) {
    return IntStream.range(0, 50)
        .mapToObj(format::formatted)
        .collect(Collectors.joining(separator));
  }

  private Path text() {
    return data.file(data.purchases());
  }

  static String csv(Path file, String separator) {
    return "read_csv(%s, delim = '%s', header = false, %s)"
        .formatted(DuckDb.literal(file), separator, COLUMNS);
  }

  private Path converted(String name, String options) throws Exception {
    return DuckDb.write(data.folder().resolve(name), "SELECT * FROM " + csv(text(), "\t"), options);
  }

  void fromEachFormat() throws Exception {
    // After the first run of an installation its classes are archived, while the second one runs.
    for (int run = 0; run < 2; run++) {
      ours(SPLOUT, text(), data.rows(), "-p 4 -pby client_id " + OF_TEXT);
    }
    beside("tab-separated text", text(), csv(text(), "\t"), OF_TEXT, 1);
    Path quoted = converted("purchases.csv", "FORMAT csv, FORCE_QUOTE *, HEADER false");
    beside("quoted CSV", quoted, csv(quoted, ","), OF_TEXT + " -sep , -quo \"", 1.5);
    Path json = converted("purchases.jsonl", "FORMAT json");
    beside(
        "JSON Lines",
        json,
        "read_ndjson(%s, %s)".formatted(DuckDb.literal(json), COLUMNS),
        OF_TEXT,
        1.5);
    Path gzip = converted("purchases.tsv.gz", TSV + ", COMPRESSION gzip");
    beside("gzip", gzip, csv(gzip, "\t"), OF_TEXT, 1.5);
    Path parquet = converted("purchases.parquet", "FORMAT parquet");
    double fromParquet = beside("Parquet", parquet, DuckDb.literal(parquet), "-it PARQUET", 1.5);
    for (String format : List.of("ORC", "AVRO", "TUPLE")) {
      Path file = new RecordInputs(text()).as(format);
      double seconds =
          median(() -> ours(SPLOUT, file, data.rows(), "-p 4 -pby client_id -it " + format));
      report.ratio(
          "Build from " + format, "%.1f s", seconds, "from Parquet", fromParquet, false, 1.5);
    }
  }

  /** Compares a table that Spark wrote with the same files, read as plain Parquet. */
  void fromLakeTables() throws Exception {
    LakeTables lakes =
        new LakeTables(
            data.folder().resolve("lakes"), converted("purchases.parquet", "FORMAT parquet"));
    shell.export("SPLOUT_CONNECTORS_DIR", scratch.resolve("connectors"));
    for (String format : List.of("DELTA", "ICEBERG")) {
      shell.splout("connector", "add", format.toLowerCase(Locale.ROOT)).succeeded();
      Report.Rounds table = new Report.Rounds();
      Report.Rounds plain = new Report.Rounds();
      // The two differ little, so they take turns for at least three rounds.
      for (int round = 0; round < Math.max(3, rounds); round++) {
        table.add(
            ours(SPLOUT, lakes.table(format), data.rows(), "-p 4 -pby client_id -it " + format));
        plain.add(
            ours(SPLOUT, lakes.plainFiles(format), data.rows(), "-p 4 -pby client_id -it PARQUET"));
      }
      report.ratio(
          "Build from " + format,
          "%.1f s",
          table.median(),
          "its files as Parquet",
          plain.median(),
          false,
          1.3);
    }
  }

  private double beside(String title, Path file, String theirRows, String flags, double bound)
      throws Exception {
    Report.Rounds ours = new Report.Rounds();
    Report.Rounds theirs = new Report.Rounds();
    for (int round = 0; round < rounds; round++) {
      ours.add(ours(SPLOUT, file, data.rows(), "-p 4 -pby client_id " + flags));
      shell.run("sync").succeeded();
      theirs.add(DuckDb.build(scratch.resolve("peer.duckdb"), theirRows, "client_id"));
    }
    report.ratio(
        "Build from " + title, "%.1f s", ours.median(), "DuckDB", theirs.median(), false, bound);
    return ours.median();
  }

  /** Returns a file with ten copies of the purchases, each copy for other clients. */
  static Path tenfold(Data data) throws Exception {
    return DuckDb.write(
        data.folder().resolve("tenfold.tsv"),
        "SELECT client_id + copy * %d, category, count FROM %s, range(10) AS copies(copy)"
            .formatted(data.keys(Query.COUPON), csv(data.file(data.purchases()), "\t")),
        TSV);
  }

  void atScale() throws Exception {
    Path tenfold = tenfold(data);
    int few = Math.min(400_000, data.rows());
    Path small =
        DuckDb.write(
            data.folder().resolve("few.tsv"),
            "FROM %s LIMIT %d".formatted(csv(text(), "\t"), few),
            TSV);
    String flags = "-pby client_id " + OF_TEXT;
    shell.export("SPLOUT_JAVA_OPTS", "-Xmx1g");
    report.ratio(
        "Build of %,d rows in a 1 GB heap".formatted(10L * data.rows()),
        "%.1f s",
        ours(SPLOUT, tenfold, 10L * data.rows(), "-p 4 " + flags),
        "a tenth of them",
        ours(SPLOUT, text(), data.rows(), "-p 4 " + flags),
        false,
        11);
    double seconds = ours(SPLOUT, small, few, "-p 20000 " + flags);
    report.target(
        "Build of %,d rows in 20,000 shards, in a 1 GB heap".formatted(few),
        "%.0f s".formatted(seconds),
        "at most 120 s",
        seconds <= 120);
    shell.export("SPLOUT_JAVA_OPTS", "");
  }

  /**
   * @param earlier the launcher of another release to compare with, if there is one
   */
  void ofOtherShapes(Optional<Path> earlier) throws Exception {
    report.table("Build, s", "Rows", "Splout", "The earlier release");
    for (Shape shape : SHAPES) {
      int rows = data.rows() / shape.divisor;
      String query =
          "SELECT %s FROM (SELECT i, hash(i) AS h FROM range(%d) AS numbers(i))"
              .formatted(shape.columns, rows);
      Path written =
          DuckDb.write(
              data.folder().resolve("shape-" + SHAPES.indexOf(shape)), query, shape.options);
      Path input = Files.isDirectory(written) ? written.resolve("*/*") : written;
      String flags = "-p 4 " + shape.flags;
      double theirs =
          earlier.isEmpty() ? Double.NaN : median(() -> ours(earlier.get(), input, rows, flags));
      double ours = median(() -> ours(SPLOUT, input, rows, flags));
      report.line(
          shape.title,
          "%,d".formatted(rows),
          "%.1f".formatted(ours),
          Report.figure(theirs, "%.1f"));
    }
  }

  private double median(Callable<Double> build) throws Exception {
    Report.Rounds seconds = new Report.Rounds();
    for (int round = 0; round < rounds; round++) {
      seconds.add(build.call());
    }
    return seconds.median();
  }

  /** Runs one build, checks its count of rows, and returns its seconds. */
  private double ours(Path launcher, Path input, long rows, String flags) throws Exception {
    List<String> arguments =
        new ArrayList<>(List.of("simple-generate", "-tb", "b", "-t", "t", "-o", "out"));
    arguments.addAll(List.of("-i", input.toString()));
    arguments.addAll(List.of(flags.split(" ")));
    // No command pays for what an earlier one left unwritten.
    shell.run("sync").succeeded();
    double seconds =
        Workbench.seconds(
            () ->
                assertThat(
                        shell
                            .run(launcher.toString(), arguments.toArray(String[]::new))
                            .succeeded())
                    .contains("t: %,d rows".formatted(rows)));
    Workbench.delete(scratch.resolve("out"));
    Workbench.progress("Built %s in %.1f s", input.getFileName(), seconds);
    return seconds;
  }
}
