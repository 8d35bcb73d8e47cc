package io.splout.hadoop.generate.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TableBuilder;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.input.source.RowSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableColumnsTest {
  private static final Configuration CONF = new Configuration();

  @TempDir private Path folder;

  @Test
  void theSchemaHasEveryColumnInATypeThatHoldsAllItsValues() throws IOException {
    write("a.json", "{'id': 1, 'price': 2}");
    write("b.json", "{'id': 2, 'price': 2.5, 'note': 'new'}");
    TableColumns.Resolved resolved = resolve(table());
    assertThat(resolved.schema()).hasToString("id:long, price:float, note:string");
    assertThat(resolved.gaps()).singleElement().asString().contains("'note'", "a.json");
  }

  @Test
  void aFolderGivesAColumn() throws IOException {
    write("day=2026-01-31/a.json", "{'id': 1}");
    assertThat(resolve(table()).schema()).hasToString("id:long, day:date");
  }

  @Test
  void typesThatNoColumnHoldsTogetherAreRefused() throws IOException {
    write("a.json", "{'id': 1}");
    write("b.json", "{'id': 'one'}");
    assertThatThrownBy(() -> resolve(table()))
        .hasMessageContainingAll("is long in", "but string in");
  }

  @Test
  void aRenamedColumnIsRefusedUnlessASchemaHasBothNames() throws IOException {
    write("a.json", "{'id': 1, 'town': 'Lugo'}");
    write("b.json", "{'id': 2, 'city': 'Vigo'}");
    assertThatThrownBy(() -> resolve(table())).hasMessageContaining("It looks like a rename");
    assertThat(resolve(table().schema("id:int, town:string, city:string")).gaps()).hasSize(2);
  }

  @Test
  void aDeclaredColumnThatNoFileHasIsRefused() throws IOException {
    write("a.json", "{'id': 1, 'city': 'Vigo'}");
    assertThatThrownBy(() -> resolve(table().schema("id:int, citty:string")))
        .hasMessageContaining("Did you mean 'city'?");
  }

  private void write(String name, String row) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, row.replace('\'', '"') + "\n");
  }

  private TableBuilder table() {
    return new TableBuilder("t").inputs(new InputSpec(InputType.JSON, List.of(folder.toString())));
  }

  private static TableColumns.Resolved resolve(TableBuilder builder) throws IOException {
    TableSpec table = builder.build();
    return TableColumns.of(table, RowSources.open(table, CONF));
  }
}
