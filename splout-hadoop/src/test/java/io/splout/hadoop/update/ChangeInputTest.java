package io.splout.hadoop.update;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.TableBuilder;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.generate.plan.TableChange;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.SampleRegion;
import io.splout.hadoop.row.Row;
import io.splout.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChangeInputTest {
  private static final Schema SCHEMA = Schema.parse("id:long, name:string");

  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(TableChange.Kind.class)
  void aFileWithNoHeaderAfterOneThatHasItLosesNoRow(TableChange.Kind kind) throws IOException {
    Files.writeString(folder.resolve("a.csv"), "id,name\n1,Ann\n");
    Files.writeString(folder.resolve("b.csv"), "2,Bob\n3,Cy\n");
    Files.writeString(folder.resolve("c.csv"), "");
    assertThatThrownBy(() -> ids(kind)).hasMessageContaining("b.csv has none");

    Files.writeString(folder.resolve("b.csv"), "id,name\n2,Bob\n3,Cy\n");
    assertThat(ids(kind)).containsExactly(1L, 2L, 3L);
  }

  private List<Long> ids(TableChange.Kind kind) throws IOException {
    InputSpec csv = InputSpec.text(TextSpec.builder().separator(',').build(), "never-opened");
    TableSpec table = new TableBuilder("t").schema(SCHEMA).inputs(csv).partitionBy("id").build();
    Change change = new Change(kind, "t", folder.toString(), List.of());
    ChangeInput input = ChangeInput.open(change, table, SCHEMA, List.of("id"), new Configuration());
    List<Long> ids = new ArrayList<>();
    Row row = new Row(input.schema());
    for (SampleRegion file : input.source().sampleRegions()) {
      try (RowReader rows = file.open(row)) {
        while (rows.next()) {
          ids.add(row.getLong(0));
        }
      }
    }
    return ids;
  }
}
