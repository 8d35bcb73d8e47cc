package io.splout.hadoop.input.guess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.hadoop.descriptor.TextSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DialectTest {
  private static final Configuration CONF = new Configuration();

  @TempDir private Path folder;

  @Test
  void theSeparatorIsTheOneThatCutsEveryLineAlike() throws IOException {
    assertThat(guess("a,b/1,2").separator()).isEqualTo(',');
    assertThat(guess("a;b/1,5;2").separator()).isEqualTo(';');
    assertThat(guess("a|b/x;y|2").separator()).isEqualTo('|');
  }

  @Test
  void aTabWinsATieAndAnyOtherTieIsRefused() throws IOException {
    assertThat(guess("a,x\tb/1,2\t3").separator()).isEqualTo('\t');
    assertThatThrownBy(() -> guess("a,b;c/1,2;3"))
        .hasMessageContaining("can be cut at ',' as well as at ';'");
  }

  @Test
  void aCommaInOneValueDoesNotCutASingleColumn() throws IOException {
    assertThat(guess("name/Ann/Bob, Jr/Cy/Di").separator()).isNotEqualTo(',');
  }

  @Test
  void excelsHintNamesTheSeparatorAndIsSkipped() throws IOException {
    TextSpec spec = guess("sep=;/a,b;c/1,2;3");
    assertThat(spec.separator()).isEqualTo(';');
    assertThat(spec.skipLines()).isEqualTo(1);
  }

  @Test
  void quotesAndTheirEscapeAreFound() throws IOException {
    assertThat(guess("'a','b'/'1','x, y'").quotes()).isEqualTo('\'');
    assertThat(guess("a,b/1,\"say \\\"hi\\\" now\"").quoteEscape()).isEqualTo('\\');
    assertThat(guess("a\tb/1\t\"Big\" Al").quotes()).isEqualTo(TextSpec.NONE);
  }

  @Test
  void textThatCouldLoseRowsOrChangeValuesIsRefused() {
    assertThatThrownBy(() -> guess("a\tb/1\t\"/2\t\""))
        .hasMessageContaining("line 2, opens a quote that closes on a later line");
    assertThatThrownBy(() -> guess("a,b/1,\"\\\"C:\\new\\\" x\""))
        .hasMessageContaining("can be read in two ways");
  }

  @Test
  void whatTheUserGaveIsNotGuessed() throws IOException {
    assertThat(complete(new Dialect(';', null, null, null), "a,b;c/1,2;3").separator())
        .isEqualTo(';');
  }

  private TextSpec guess(String text) throws IOException {
    return complete(Dialect.UNKNOWN, text);
  }

  private TextSpec complete(Dialect given, String text) throws IOException {
    return given.find(List.of(SmallFiles.write(folder, text)), TextSpec.builder(), CONF);
  }
}
