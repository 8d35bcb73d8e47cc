package io.splout.hadoop.input.guess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.cli.FileOptions;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderTest {
  private static final Configuration CONF = new Configuration();
  private static final TextSpec CSV =
      TextSpec.builder().separator(',').quotes('"').skipHeader(true).build();

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          id, full name/1,Ann      | [id, full name]
          id,ID,id_2/1,2,3         | [id, ID_3, id_2]
          ,a,b/1,2,3               | [column_1, a, b]
          a,b,,/1,2,,              | [a, b]
          id,"city, state"/1,Paris | [id, city state]
          """)
  void everyColumnGetsANameOfItsOwn(String text, String names) throws IOException {
    assertThat(header(text).names()).hasToString(names);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Sales report/id,total/1,2  | names fewer columns than the lines below it
          id,size/no.,cm/1,2/3,4/5,6 | has words where all the lines below it have numbers
          sep=;/a;b                  | hint of the separator
          """)
  void titlesAndRowsOfUnitsAreRefused(String text, String problem) {
    assertThatThrownBy(() -> header(text)).hasMessageContaining(problem);
  }

  @Test
  void filesMayOrderTheirColumnsDifferentlyUnlessOneWasRenamed() throws IOException {
    header("a,b/1,2").requireSame(header("B,a/1,2"));
    assertThatThrownBy(() -> header("a,b/1,2").requireSame(header("a,c/1,2")))
        .hasMessageContaining("the same header");
    assertThatThrownBy(() -> header("a,a,b/1,2,3").requireSame(header("a,b,a/1,2,3")))
        .hasMessageContaining("the same header");
  }

  @Test
  void aFirstLineOfNumbersIsNotSkippedUnlessTheyAreYears() throws IOException {
    assertThatThrownBy(() -> checkSkipped("1,Ann/2,Bob")).hasMessageContaining("looks like a row");
    checkSkipped("id,name/2,Bob");
    checkSkipped("country,2025,2026/Spain,7,8");
  }

  @Test
  void aHeaderIsNotLoadedAsARowOfStrings() throws IOException {
    assertThatThrownBy(() -> checkLoaded("code,name/es,Spain"))
        .hasMessageContaining("looks like a header");
    checkLoaded("fr,France/es,Spain");
  }

  private Header header(String text) throws IOException {
    return Header.read(SmallFiles.write(folder, text).getPath(), CSV, CONF).orElseThrow();
  }

  private void checkSkipped(String text) throws IOException {
    HeaderChecks.refuseRowAsHeader(
        List.of(SmallFiles.write(folder, text)), CSV, new FileOptions(), CONF);
  }

  private void checkLoaded(String text) throws IOException {
    HeaderChecks.refuseUnskipped(
        SmallFiles.write(folder, text).getPath(),
        CSV.toBuilder().skipHeader(false).build(),
        Schema.parse("code:string, name:string"),
        CONF);
  }
}
