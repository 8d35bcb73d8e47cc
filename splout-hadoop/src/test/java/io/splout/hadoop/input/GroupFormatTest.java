package io.splout.hadoop.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.text.TextFormat;
import io.splout.schema.ColumnType;
import io.splout.schema.Schema;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupFormatTest {
  private static final List<Constant> DAY =
      List.of(new Constant(FileColumn.of("day", ColumnType.LONG), "7"));
  @TempDir File folder;

  private List<String> read(String text, TextSpec spec, List<FileColumn> listed, String schema)
      throws IOException {
    Path file = new Path(Files.writeString(new File(folder, "a").toPath(), text).toUri());
    RowFormat files = new TextFormat(spec, listed, new Configuration());
    RowFormat format = GroupFormat.of(files, new ReadSettings(InputType.TEXT, spec, listed), DAY);
    return PieceRows.rows(format, file, Schema.parse(schema), 1000);
  }

  @Test
  void theFieldsThatACatalogueListsArePickedByName() throws IOException {
    List<FileColumn> listed = List.of(FileColumn.of("a", ColumnType.INT), FileColumn.decimal("b"));
    assertThat(read("x\t1.50\n", TextSpec.DEFAULT, listed, "day:int, B:float, c:int"))
        .containsExactly("7|1.5|null");
    assertThatThrownBy(
            () -> read("1\t0.1234567890123456789\n", TextSpec.DEFAULT, listed, "b:float"))
        .hasMessageContaining("cannot be stored exactly");
  }

  @Test
  void aHeaderTellsWhetherLinesHoldTheColumn() throws IOException {
    TextSpec spec = TextSpec.builder().skipHeader(true).build();
    assertThat(read("v\tDay\nx\t8\n", spec, List.of(), "day:int, v:string")).containsExactly("8|x");
    assertThat(read("v\nx\n", spec, List.of(), "day:int, v:string")).containsExactly("7|x");
  }

  @Test
  void extraFieldsMustNotHideWhetherTheyDo() throws IOException {
    TextSpec spec = TextSpec.builder().ignoreExtraFields(true).build();
    assertThat(read("x\ty\n", spec, List.of(), "day:int, v:string")).containsExactly("7|x");
    assertThatThrownBy(() -> read("7\tx\n", spec, List.of(), "day:int, v:string"))
        .hasMessageContaining("unclear");
  }
}
