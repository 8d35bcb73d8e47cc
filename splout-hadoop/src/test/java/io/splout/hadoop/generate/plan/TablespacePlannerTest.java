package io.splout.hadoop.generate.plan;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.TableBuilder;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.row.sort.SortColumn;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablespacePlannerTest {
  @Test
  void aPartitionedTableIsIndexedByItsKeyAndThenItsOrder() throws IOException {
    TablePlan orders = plan(orders().insertionOrderBy("DAY:desc, client")).tables().get(0);
    assertThat(orders.key()).containsExactly("client");
    assertThat(orders.indexes()).hasToString("[client, day desc]");
    assertThat(orders.indexes().get(0).lookupColumns()).isEqualTo(1);
  }

  @Test
  void aDeclaredIndexThatBeginsWithTheKeyReplacesTheAutomaticOne() throws IOException {
    List<Index> indexes =
        plan(orders().indexes("day", "client, total", "day")).tables().get(0).indexes();
    assertThat(indexes).extracting(Index::toString).containsExactly("day", "client, total");
    assertThat(indexes).extracting(Index::lookupColumns).containsExactly(0, 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name:string, Product:int                | [Product, name]
          product:int, photo:bytes                | [product]
          product:int, a:int, b:int, c:int, d:int | [product]
          code:string                             | []
          """)
  void aReplicatedTableIsIndexedForJoinsWithWholeRowsIfItIsNarrow(String schema, String indexes)
      throws IOException {
    assertThat(plan(orders(), table("products", schema)).tables().get(1).indexes())
        .hasToString(indexes);
  }

  @Test
  void aColumnsOwnNameMayEndInADirection() throws IOException {
    TableBuilder items = table("items", "id:int, item desc:string").partitionBy("id");
    assertThat(plan(items.indexes("item desc")).tables().get(0).indexes().get(0).columns())
        .containsExactly(SortColumn.ascending("item desc"));
  }

  @Test
  void mistakesAreRefusedBeforeAnyRowIsRead() {
    assertThatThrownBy(() -> plan(orders().indexes("totl")))
        .hasMessageContaining("Did you mean 'total'?");
    assertThatThrownBy(() -> plan(orders().partitionBy("total")))
        .hasMessageContaining("the partition field 'total' is a double");
    assertThatThrownBy(() -> plan(orders(), table("clients", "id:string").partitionBy("id")))
        .hasMessageContaining("is [integer], but that of 'clients' is [string]");
    assertThatThrownBy(() -> plan(orders().search("day")))
        .hasMessageContaining("only string columns");
    assertThatThrownBy(() -> plan(table("t", "a:int").partitionByJavaScript("var x = 1")))
        .hasMessageContaining("must define 'function partition(record)'");
    assertThatThrownBy(() -> plan(orders().finalStatements("DELETE FROM missing")))
        .hasMessageContaining("finalStatements[0]");
  }

  @Test
  void rowsAreKnownToLieByTheirKeysUnlessAStatementMayChangeThem() throws IOException {
    TablespacePlan plan =
        plan(
            orders().postInsertStatements("UPDATE orders SET client = 1"),
            table("clients", "client:int").partitionBy("client"));
    assertThat(plan.tables()).extracting(plan::proven).containsExactly(false, true);
  }

  @ParameterizedTest
  @CsvSource({
    "CREATE INDEX i ON orders (day); ANALYZE, false",
    "CREATE VIEW v AS SELECT * FROM orders, false",
    "ANALYZE; CREATE TABLE copy AS SELECT * FROM orders, true"
  })
  void aStatementThatMayDeriveRowsIsFound(String sql, boolean derives) throws IOException {
    assertThat(plan(orders().finalStatements(sql)).script().derivingStep().isPresent())
        .isEqualTo(derives);
  }

  @Test
  void theDefinitionsChecksumCoversOnlyWhatShapesTheShards() throws IOException {
    String plain = plan(orders()).definitionSha256();
    assertThat(plan(orders().minRows(5)).definitionSha256()).isEqualTo(plain);
    assertThat(plan(orders().indexes("day")).definitionSha256()).isNotEqualTo(plain);
    assertThat(plan(orders().finalStatements("ANALYZE")).definitionSha256()).isNotEqualTo(plain);
  }

  @Test
  void aReplacementUndoesTheEarlierChangesOfItsTableAlone() throws IOException {
    TablespacePlan plan = plan(orders(), table("products", "product:int"));
    List<TableChange> changes =
        List.of(
            new TableChange(1, TableChange.Kind.UPSERT, List.of("product")),
            new TableChange(0, TableChange.Kind.DELETE, List.of("client")),
            new TableChange(1, TableChange.Kind.REPLACE, List.of()),
            new TableChange(1, TableChange.Kind.DELETE, List.of("product")));
    UpdatePlan update = new UpdatePlan("out/shop", List.of(), plan, changes, plan);
    assertThat(update.changesOf(0)).containsExactly(1);
    assertThat(update.changesOf(1)).containsExactly(2, 3);
    assertThat(update.changedTables(true)).containsExactly(1);
  }

  private static TableBuilder orders() {
    return table("orders", "client:long, day:date, product:int, total:double")
        .partitionBy("Client");
  }

  private static TableBuilder table(String name, String schema) {
    return new TableBuilder(name).schema(schema).inputs(InputSpec.tuple("never-opened"));
  }

  private static TablespacePlan plan(TableBuilder... builders) throws IOException {
    List<TableSpec> tables = Arrays.stream(builders).map(TableBuilder::build).toList();
    return TablespacePlanner.planWithSchemas(
        new TablespaceSpec("shop", 2, tables, 0, List.of()),
        tables.stream()
            .map(table -> new TableColumns.Resolved(requireNonNull(table.schema()), List.of()))
            .toList());
  }
}
