package io.splout.hadoop.input.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.BadRowException;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.row.Row;
import io.splout.schema.Schema;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFormatTest {
  private static final String PAIR = "id:int, full_name:string";
  private static final String STRINGS = "k:string, v:string";
  private final Configuration conf = new Configuration();
  @TempDir File folder;

  private static TextSpec.Builder csv() {
    return TextSpec.builder().separator(',').quotes('"');
  }

  private FileStatus write(String name, byte[] bytes) throws IOException {
    File file = new File(folder, name);
    Path path = new Path(file.toURI());
    conf.setInt("bzip2.compress.blocksize", 1);
    var codec = new CompressionCodecFactory(conf).getCodec(path);
    try (OutputStream plain = Files.newOutputStream(file.toPath());
        OutputStream out = codec == null ? plain : codec.createOutputStream(plain)) {
      out.write(bytes);
    }
    return path.getFileSystem(conf).getFileStatus(path);
  }

  /** Each row as its values between bars, and each bad row as its line and reason. */
  private static List<String> read(RowFormat format, String schema, List<Piece> pieces)
      throws IOException {
    Row row = new Row(Schema.parse(schema));
    List<String> rows = new ArrayList<>();
    for (Piece piece : pieces) {
      try (RowReader reader = format.open(piece, row)) {
        boolean more = true;
        while (more) {
          try {
            more = reader.next();
            if (more) {
              rows.add(
                  IntStream.range(0, row.size())
                      .mapToObj(i -> "" + row.get(i))
                      .collect(Collectors.joining("|")));
            }
          } catch (BadRowException e) {
            rows.add("line " + e.line() + ": " + e.reason());
          }
        }
      }
    }
    return rows;
  }

  private List<String> read(TextSpec.Builder spec, String schema, FileStatus file, long longest)
      throws IOException {
    RowFormat format = new TextFormat(spec.build(), conf);
    return read(format, schema, format.split(file.getPath(), file.getLen(), longest));
  }

  /** Reads the text whole, and checks that tiny pieces give the same number of rows. */
  private List<String> read(TextSpec.Builder spec, String schema, String text) throws IOException {
    FileStatus file = write("in", text.getBytes(spec.build().encoding()));
    List<String> whole = read(spec, schema, file, Long.MAX_VALUE);
    assertThat(read(spec, schema, file, 3 + file.getLen() / 20)).hasSameSizeAs(whole);
    return whole;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,a\n2,b",
        "\uFEFF\"1\",a\r\n2,\"b\"\r\n",
        "1,a\r2,b\r",
        "\n1,a\n \n2,b\n\n\032",
        "1,a,\n2,\"b\",\n"
      })
  void savedFormsGiveTheSameRows(String text) throws IOException {
    assertThat(read(csv(), PAIR, text)).containsExactly("1|a", "2|b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,full_name\n1,a",
        "\n\n\n\n\" Full Name\",ID\na,1",
        "x,y\n1,a",
        "id, full_name\n1, a",
        "id,y\n1,a",
        "id,fullName,\n1,a,",
        "id,full_name\n1,a\nid,full_name\n"
      })
  void headersMapByNameOrAreSkipped(String text) throws IOException {
    assertThat(read(csv().skipHeader(true), PAIR, text)).containsExactly("1|a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"name,id;as field 2", "id,age,full_name;ignoreExtraFields", "id,full_name,ID;twice"})
  void contradictingHeadersAreFatal(String header, String cause) {
    assertThatThrownBy(() -> read(csv().skipHeader(true), PAIR, header + "\n"))
        .hasMessageContaining(cause);
  }

  @Test
  void extraFieldsAreDroppedOnRequest() throws IOException {
    assertThat(
            read(csv().skipHeader(true).ignoreExtraFields(true), PAIR, "x,full_name,id\n9,a,1,8"))
        .containsExactly("1|a");
  }

  @Test
  void stringsAreKeptAsWritten() throws IOException {
    String big = "é".repeat(100_000);
    assertThat(read(csv(), STRINGS, "00601,a\0b\n5\" nail,\"" + big + "\"\n"))
        .containsExactly("00601|a\0b", "5\" nail|" + big);
  }

  @Test
  void nullsAndEscapes() throws IOException {
    assertThat(
            read(
                csv().escape('\\').nullString("\\N"),
                STRINGS,
                "\\N,\"\\N\"\n\\\\N,a\\,b\\tc\\\nd\n\"\\\"\",\\d"))
        .containsExactly("null|\\N", "\\N|a,b\tc\nd", "\"|\\d");
    assertThat(read(csv().strictQuotes(true), STRINGS, "a,\"b\"\n\"\","))
        .containsExactly("null|b", "|null");
  }

  @Test
  void fixedWidthCountsCharacters() throws IOException {
    TextSpec.Builder spec =
        TextSpec.builder().fixedWidthFields(List.of(0, 2, 4, 6)).nullString("-");
    List<String> rows = read(spec, STRINGS, "é😀  ab \n  -  c\nx\nabc defg");
    assertThat(rows).startsWith("é😀|ab", "null|c", "x|");
    assertThat(rows.get(3)).contains("line 4", "fixedWidthFields");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16", "UTF-16LE", "IBM037"})
  void declaredEncodingsAndAnySeparator(String encoding) throws IOException {
    assertThat(read(csv().separator('§').encoding(encoding), PAIR, "1§café\n2§\"a§\nb\"\n"))
        .containsExactly("1|café", "2|a§\nb");
  }

  @Test
  void wrongEncodingsAreNamed() throws IOException {
    FileStatus file = write("in", "1,a\n2,caf\u00e9\u0081\n".getBytes(ISO_8859_1));
    assertThat(read(csv(), PAIR, file, 99).get(1)).contains("line 2", "'encoding'");
    assertThat(read(csv().encoding("cp1252"), PAIR, file, 99).get(1))
        .contains("line 2", "'encoding'");
    assertThat(read(csv(), PAIR, write("in", "1,a".getBytes("UTF-16")), 99).get(0))
        .contains("UTF-16");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "false|k,v/a,b|skipHeader",
        "false|a, \"b\"|space before a quote",
        "false|a;b|seems to be ';'",
        "false|a,1,5|decimal comma",
        "false|Sales/a,b|title line",
        "true|Sales,/k,v/a,b|title line",
        "true|k,v/a,b/,|only separators",
        "false|a,b/c,d/Smith,John,|holds the separator",
        "false|a,b,/c,d,/e,|end with a separator"
      })
  void failuresNameTheirLikelyCause(boolean header, String text, String cause) throws IOException {
    assertThat(read(csv().skipHeader(header), STRINGS, text.replace('/', '\n')))
        .anyMatch(row -> row.contains(cause));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "boolean|Yes|1",
        "boolean|f|0",
        "int|+7.0|7",
        "double|\u22125.3|-5.3",
        "date|2026/1/5|2026-01-05",
        "date|5-JAN-2026|2026-01-05",
        "date|January 5, 2026|2026-01-05",
        "date|2026-01-05 00:00:00|2026-01-05",
        "date|20260105|2026-01-05",
        "timestamp|2026-01-05 09:30:00.25+01|2026-01-05T08:30:00.250Z",
        "timestamp|2026-01-05 09:30:00 UTC|2026-01-05T09:30:00Z",
        "timestamp|2026-01-05T09:30:00-0530|2026-01-05T15:00:00Z",
        "timestamp|2026/1/5 9:30 PM|2026-01-05T21:30:00",
        "timestamp|2026-01-05|2026-01-05T00:00:00"
      })
  void valuesAsPeopleSaveThem(String type, String text, String value) throws IOException {
    assertThat(read(TextSpec.builder(), "v:" + type, text)).containsExactly(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int|12x|not an int", "boolean|maybe|not a boolean", "double|5,3|decimal comma",
        "int|1.000|thousands", "long|1,234,567|thousands", "long|1.23457E+11|rounded",
        "double|$5|currency", "int|NULL|nullString", "date|01/02/2026|day or the month",
        "date|2026-01-05 09:30|timestamp", "date|46027|day number"
      })
  void doubtfulValuesAreRefused(String type, String text, String cause) throws IOException {
    assertThat(read(TextSpec.builder(), "v:" + type, text).get(0))
        .contains("line 1: column 'v': '" + text, cause);
  }

  /** Values are made of nothing but marks, so that quoted lines look like rows. */
  @Test
  void piecesHoldEachRowOnceWhereverTheCutsFall() throws IOException {
    Random random = new Random(1);
    String[] parts = {"\n", "\r\n", "\"", ",", "a", "\\", "é"};
    for (int round = 0; round < 800; round++) {
      int style = round % 4;
      List<String> expected = new ArrayList<>();
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < 25; i++) {
        String[] values = new String[2];
        Arrays.setAll(
            values,
            unused ->
                random
                    .ints(random.nextInt(4), 0, parts.length)
                    .mapToObj(part -> parts[part])
                    .collect(Collectors.joining()));
        expected.add(String.join("|", values));
        text.append(written(values[0], style))
            .append(',')
            .append(written(values[1], style))
            .append(parts[round / 4 % 2]);
      }
      FileStatus file = write("in", text.toString().getBytes(UTF_8));
      TextSpec.Builder spec =
          style == 3 ? csv().quoteEscape('\\') : csv().escape(style == 0 ? TextSpec.NONE : '\\');
      assertThat(read(spec, STRINGS, file, 1 + random.nextInt(40)))
          .as("round %d", round)
          .isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"in", "in.gz", "in.bz2"})
  void skippedLinesMayHoldAnythingAndStillCount(String name) throws IOException {
    String text = "\"A 5\\\r\n\r\n7,\"rows\r\nfull_name,id\r\n\"a\nb\",1\r\nc,x\r\nd,2";
    FileStatus file = write(name, text.getBytes(UTF_8));
    for (int longest = 1; longest <= text.length(); longest++) {
      List<String> rows =
          read(csv().escape('\\').skipLines(3).skipHeader(true), PAIR, file, longest);
      assertThat(rows.remove(1)).startsWith("line 7: column 'id'");
      assertThat(rows).as("pieces of %d", longest).containsExactly("1|a\nb", "2|d");
    }
    assertThat(read(csv().skipLines(99), PAIR, file, 5)).isEmpty();
  }

  @Test
  void aFileWithoutItsTitleLosesNoRow() {
    assertThatThrownBy(() -> read(csv().skipLines(1).skipHeader(true), STRINGS, "k,v\na,b\nc,d"))
        .hasMessageContainingAll("line 2", "but line 1 does", "'skipLines'");
  }

  private static String written(String value, int style) {
    return switch (style) {
      case 0 -> value.matches("[aé\\\\]*") ? value : '"' + value.replace("\"", "\"\"") + '"';
      case 1 -> '"' + value.replaceAll("[\"\\\\]", "\\\\$0") + '"';
      case 3 -> value.matches("[aé\\\\]*") ? value : written(value, 1);
      default -> value.replaceAll("\r\n|[\n\",\\\\]", "\\\\$0");
    };
  }

  @Test
  void quotedFilesAreSampledInShortPiecesAndFaultsKeepTheirLine() throws IOException {
    String rows = "1,\"a\n2,b\n\"\n".repeat(50_000);
    FileStatus file = write("in", (rows + "x,y\n3,c\n").getBytes(UTF_8));
    RowFormat format = new TextFormat(csv().build(), conf);
    List<Piece> probes =
        IntStream.range(0, 6)
            .mapToObj(i -> new Piece(file.getPath(), i * 90_001L, 8 << 10, true))
            .toList();
    assertThat(read(format, PAIR, probes)).hasSizeBetween(3000, 5000).containsOnly("1|a\n2,b\n");
    assertThat(read(csv(), PAIR, file, 100_000).get(50_000)).startsWith("line 150001: column 'id'");
    FileStatus broken = write("in", (rows + "3,\"open\n" + rows).getBytes(UTF_8));
    assertThatThrownBy(() -> read(csv(), PAIR, broken, 100_000))
        .isExactlyInstanceOf(SploutException.class)
        .hasMessageContaining("line 150001, a closing quote");
  }

  @ParameterizedTest
  @ValueSource(strings = {"in.gz", "in.bz2"})
  void compressedFilesAreReadWholeOrRefused(String name) throws IOException {
    List<String> expected = IntStream.range(0, 40_000).mapToObj(i -> i + "|n" + i).toList();
    String text = "id|full_name\n" + String.join("\n", expected) + "\nx|y";
    FileStatus file = write(name, text.getBytes(UTF_8));
    TextSpec.Builder spec = TextSpec.builder().separator('|').skipHeader(true);
    List<String> rows = read(spec, PAIR, file, 30_000);
    assertThat(rows.remove(40_000)).startsWith("line 40002:");
    assertThat(rows).isEqualTo(expected);
    var path = new File(folder, name).toPath();
    Files.write(path, Arrays.copyOf(Files.readAllBytes(path), (int) file.getLen() / 2));
    FileStatus cut = file.getPath().getFileSystem(conf).getFileStatus(file.getPath());
    for (long longest : new long[] {Long.MAX_VALUE, 20_000}) {
      assertThatThrownBy(() -> read(spec, PAIR, cut, longest))
          .isExactlyInstanceOf(SploutException.class)
          .hasMessageStartingWith("Cannot read")
          .hasMessageContaining("cut short");
    }
  }

  @Test
  void aRowMayReachTheLimitButNotPassIt() throws IOException {
    String row = "2,\"" + "x".repeat(Records.LONGEST - 4) + "\"";
    assertThat(read(csv(), PAIR, write("in", ("1,a\n" + row).getBytes(UTF_8)), 9_000_000))
        .hasSize(2);
    FileStatus file = write("in", ("1,a\n0" + row).getBytes(UTF_8));
    assertThatThrownBy(() -> read(csv(), PAIR, file, 9_000_000))
        .hasMessageContaining("line 2, the row is longer than the limit of 16 MB");
  }
}
