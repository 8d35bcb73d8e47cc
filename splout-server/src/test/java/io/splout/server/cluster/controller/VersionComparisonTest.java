package io.splout.server.cluster.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.json.Json;
import io.splout.server.cluster.Contents;
import io.splout.server.cluster.controller.Operations.Candidate;
import io.splout.wire.DeployStatus.State;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A version is written as the JSON properties in which it differs from one usual version. */
class VersionComparisonTest {
  private static final String ORDERS =
      """
      {'name': 'orders', 'replicated': false, 'partitionFields': ['id'], 'proven': true,
       'columns': [{'name': 'id', 'type': 'long'}, {'name': 'total', 'type': 'double'}],
       'indexes': [], 'rows': 10000, 'nulls': {}}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          | 'name': 'sales' | the table orders is gone
          | 'name': 'ORDERS', 'partitionFields': ['ID'] |
          | 'columns': [{'name': 'ID', 'type': 'string'}] | the column orders.total is gone
          'search': ['total'] | | the search table orders_search is gone
          | 'proven': false | orders can no longer be routed
          'proven': false | 'proven': false |
          | 'partitionFields': ['total'] | was partitioned by id, and is now partitioned by total
          'replicated': true, 'partitionFields': [] | | was in every shard
          | 'replicated': true, 'partitionFields': [] |
          | 'rows': 6700 |
          | 'rows': 6699 | from 10,000 to 6,699 rows
          'rows': 1000 | 'rows': 0 |
          'rows': 1001 | 'rows': 0 | a loss of 100.0%
          | 'rows': 0, 'maxShrink': 1 |
          'maxShrink': 1 | 'rows': 9999, 'maxShrink': 0 | its maxShrink is 0.0
          | 'rows': -1 |
          'rows': -1 | 'rows': 5 |
          | 'nulls': {'total': 10000} | orders.total is now all NULL
          | 'nulls': {'total': 9999} |
          'nulls': {'total': 10000} | 'nulls': {'total': 10000} |
          'nulls': null | 'nulls': {'total': 10000} |
          | 'nulls': null |
          'rows': 1000 | 'rows': 1000, 'nulls': {'total': 1000} |
          | 'columns': [{'name': 'id', 'type': 'long'}, {'name': 'Total', 'type': 'double'}], 'nulls': {'Total': 10000} | all NULL
          """)
  void objectsToWhatATableLoses(String before, String after, String objection) throws Exception {
    List<String> objections = objections(shop(2, "", before), shop(2, "", after));
    if (objection == null) {
      assertThat(objections).isEmpty();
    } else {
      assertThat(objections).singleElement().asString().contains(objection);
    }
  }

  @Test
  void aSingleShardNeedsNoRouting() throws Exception {
    String unproven = "'proven': false";
    assertThat(objections(shop(2, "", ""), shop(1, "", unproven))).isEmpty();
    assertThat(objections(shop(1, "", unproven), shop(2, "", unproven))).hasSize(1);
  }

  @Test
  void aViewMayBecomeATableButNotGo() throws Exception {
    String view = "'views': [{'name': 'Sales', 'columns': ['id'], 'sql': ''}]";
    assertThat(objections(shop(2, view, ""), shop(2, "", "")))
        .containsExactly("the view Sales is gone");
    assertThat(
            objections(shop(2, view, ""), shop(2, view.replace("Sales", "x"), "'name': 'sales'")))
        .containsExactly("the table orders is gone");
  }

  @Test
  void anotherTablespacesFolderIsAnObjectionUnlessThatIsTheHabit() throws Exception {
    Contents stock = shop(2, "'generatedAs': 'stock'", "");
    assertThat(objections(shop(2, "", ""), stock))
        .containsExactly("the folder was generated as the tablespace stock");
    assertThat(objections(shop(2, "'generatedAs': 'monday'", ""), stock)).isEmpty();
    assertThat(objections(shop(2, "'generatedAs': null", ""), stock)).isEmpty();
  }

  @Test
  void aManifestMayComeButNotGo() throws Exception {
    Contents bare = Candidates.of("shop", 1, 2, shard -> 0).contents();
    assertThat(objections(bare, bare)).isEmpty();
    assertThat(objections(bare, shop(2, "", ""))).isEmpty();
    assertThat(objections(shop(2, "", ""), bare))
        .singleElement()
        .asString()
        .contains("no manifest");
  }

  @Test
  void forcingOneTablespaceDoesNotForceAnother() throws Exception {
    CalmCluster cluster = new CalmCluster("d1");
    cluster.deploy(candidate("shop", 10_000, false), candidate("stock", 10_000, false));
    Candidate[] halves = {candidate("shop", 5000, true), candidate("stock", 4000, false)};
    assertThatThrownBy(() -> cluster.begin(halves))
        .hasMessageMatching("(?s).*stock: orders goes.*Other differences.*shop: .*forced.*");
  }

  @Test
  void aDeployIsComparedAgainWithAVersionThatWentLiveMeanwhile() throws Exception {
    CalmCluster cluster = new CalmCluster("d1");
    long full = cluster.begin(candidate("shop", 10_000, false));
    long half = cluster.begin(candidate("shop", 5000, false));
    cluster.run(5);
    assertThat(cluster.current("shop").id()).isEqualTo(full);
    assertThat(cluster.status(half).state()).isEqualTo(State.FAILED);
    assertThat(cluster.status(half).outcome()).contains("from 10,000 to 5,000 rows");
  }

  private static List<String> objections(Contents live, Contents next) {
    return new VersionComparison("shop", live, next).objections();
  }

  private static Candidate candidate(String name, long rows, boolean force) throws IOException {
    Contents contents = shop(2, "", "'rows': " + rows);
    return new Candidate(
        name, 1, contents, Candidates.of(name, 1, 2, shard -> 1).requested(), force);
  }

  private static Contents shop(int shards, String ofVersion, String ofTable) throws IOException {
    ObjectNode version =
        Json.MAPPER.valueToTree(Candidates.of("shop", 1, shards, shard -> 1).contents());
    version.put("generatedAs", "shop").setAll(object("{" + ofVersion + "}"));
    ObjectNode table = object(ORDERS);
    table.setAll(object(ofTable == null ? "{}" : "{" + ofTable + "}"));
    version.putArray("tables").add(table);
    return Json.MAPPER.treeToValue(version, Contents.class);
  }

  private static ObjectNode object(String json) throws IOException {
    return (ObjectNode) Json.MAPPER.readTree(json.replace('\'', '"'));
  }
}
