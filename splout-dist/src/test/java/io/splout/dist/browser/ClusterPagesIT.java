package io.splout.dist.browser;

import static io.splout.server.Node.Role.DNODE;
import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.key.PartitionMap;
import io.splout.server.Node;
import io.splout.server.process.Resources;
import io.splout.settings.Settings;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import io.splout.wire.DeployStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console's tablespace, deploy and DNode pages, on nodes in this process. */
@Tag("slow")
class ClusterPagesIT extends BrowserTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  private final Resources nodes = new Resources();
  private Node node;
  private TestQNode qnode;

  @BeforeAll
  void startNode() throws Exception {
    node = start(Map.of("dnode.slow.query.abs.limit", "20"), QNODE, DNODE);
    qnode = new TestQNode(node.qnodeUrl());
  }

  @AfterAll
  void stopNodes() {
    nodes.close();
  }

  @Test
  void showsTablesAndTheCopiesOfAStoppedDNode() throws Exception {
    Node first = start(Map.of(), QNODE, DNODE);
    Node second = start(Map.of("zookeeper.connect", first.zookeeper()), DNODE);
    TestQNode pair = new TestQNode(first.qnodeUrl());
    await().until(() -> pair.http().get("/api/dnodelist", String[].class).length == 2);
    pair.deploy(DeployRequest.of("shop", sample("pair", 4), 2));
    assertThat(pair.http().get("/api/tablespace/shop/details", JsonNode.class).toString())
        .doesNotContain(folder.toString());

    visit(first, "tablespaces/shop");
    assertThat(awaitText("#tables article", "items").getText())
        .contains("100 rows, partitioned by key", "label string", "Indexes: (key)");
    assertThat(find("#connection").getText())
        .isEqualTo("psql '%s/shop'", first.qnodeUrl().replace("http:", "postgresql:"));
    assertThat(texts("#shard-rows tbody tr").get(1)).startsWith("1 \"k25\" < key ≤ \"k50\" 25");
    assertThat(findAll(".shard-picture rect.info")).hasSize(4);
    find("#shard-key").sendKeys("k50");
    assertThat(texts("#shard-rows td:first-child")).containsExactly("1");

    String stopped = second.dnodeName();
    second.close();
    awaitText(".notice.warn", "4 of 4 shards lack some of their 2 copies");
    assertThat(texts("#shard-rows li")).containsOnly(first.dnodeName(), stopped + " missing");
    assertThat(findAll(".shard-picture rect.warn")).hasSize(4);
    // The refresh has left the focus where it was.
    browser.switchTo().activeElement().sendKeys(Keys.BACK_SPACE.toString().repeat(3));
    assertThat(findAll("#shard-rows tbody tr")).hasSize(4);
    screenshots("tablespace");
  }

  @Test
  void rollsBackOnlyOnceConfirmed() throws Exception {
    long old = qnode.deploy(DeployRequest.of("back", sample("old", 2), 1));
    qnode.deploy(DeployRequest.of("back", sample("new", 3), 1));
    visit(node, "tablespaces/back");

    find("#switch-" + old).sendKeys(Keys.ENTER);
    awaitText("dialog", "Roll back back to version " + old);
    browser.switchTo().activeElement().sendKeys(Keys.ESCAPE);
    await().until(() -> findAll("dialog").isEmpty());
    qnode.assertServes("back", "new");

    find("#switch-" + old).click();
    find("dialog .danger").click();
    awaitText(".outcome", "back is now at version " + old);
    qnode.assertServes("back", "old");
    awaitText("#versions tr", old + " serving");
    assertThat(findAll("#shard-rows tbody tr")).hasSize(2);
  }

  @Test
  void learnsTablesBySqlWithoutAManifest() throws Exception {
    sample("bare", 1);
    Path bare = folder.resolve("bare");
    Files.delete(bare.resolve("manifest.json"));
    Files.writeString(bare.resolve("engine"), "com.splout.db.engine.DefaultEngine");
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + bare + "/store/0.db");
        Statement statement = sqlite.createStatement()) {
      statement.execute("CREATE TABLE \"%s\" (\"<b>bold</b>\" REAL)".formatted(MARKUP));
    }
    var map = List.of(new PartitionMap.Entry(null, null, 0));
    qnode.deploy(
        new DeployRequest("bare", bare + "/store", map, null, null, null, 1, null, null, null));

    visit(node, "tablespaces/bare");
    assertThat(awaitText("#tables article", MARKUP).getText()).contains("<b>bold</b> REAL");
    assertThat(awaitText("#tables article", "items").getText()).contains("label TEXT", "(key)");
    assertThat(findAll("main img, main b")).isEmpty();
  }

  @Test
  void pagesThroughTenThousandShardsAndFindsTheLostOne() {
    visit(node, "deploys");
    find("h1");
    browser.executeAsyncScript(
        """
        const bound = (n) => (n < 0 || n === 9999 ? null : String(n).padStart(4, "0"));
        const shards = Array.from({ length: 10000 }, (_, shard) => ({
          shard, ranges: [{ min: bound(shard - 1), max: bound(shard) }], rows: 1, bytes: 4096,
          copies: [{ dnode: "d:1", state: shard === 7777 ? "MISSING" : "READY" }],
        }));
        Promise.all([import("/console/shard-list.js"), import("/console/shard-picture.js")])
          .then(([{ shardList }, { shardPicture }]) => {
            const list = shardList();
            list.update({ shards, replication: 1, keyTypes: [] });
            document.querySelector("main")
              .replaceChildren(shardPicture(shards, 1, list.goTo), list.element);
          })
          .finally(arguments[0]);
        """);
    assertThat(findAll("rect")).hasSize(100);
    awaitText(".pager button", "Next").click();
    awaitText(".pager", "26 to 50 of 10,000");
    find("rect.error").click();
    awaitText(".pager", "7,701 to 7,725");
    find("#lacking").click();
    assertThat(texts("#shard-rows td:first-child")).containsExactly("7777");
  }

  @Test
  void startsADeployAndExplainsOneThatFailed() throws Exception {
    sample("good", 2);
    visit(node, "deploys");
    submit("fresh", folder.resolve("good") + "/");
    awaitText("#ended a", "fresh");
    qnode.assertServes("fresh", "good");

    sample(MARKUP, 2);
    Files.delete(folder.resolve(MARKUP).resolve("store/1.db"));
    submit("broken", folder.resolve(MARKUP).resolve("store").toString());
    awaitText("#ended .reason", MARKUP + "/store/1.db");

    allowConsoleError("status of 400");
    submit(MARKUP, "/nowhere");
    assertThat(awaitText(".outcome", "cannot name a tablespace").getText()).contains("<img");
    assertThat(findAll("main img")).isEmpty();
    screenshots("deploys-ended");
  }

  @Test
  void watchesADeployAndCancelsIt() throws Exception {
    Node slow = start(Map.of("fetcher.bytes.per.sec.throttle", "4000"), QNODE, DNODE);
    visit(slow, "deploys");
    awaitText("#running", "No deploy is running");
    submit("slow", sample("slow", 40));
    awaitText("#running tr", slow.dnodeName());
    await().until(() -> !find("#running progress").getDomAttribute("value").equals("0"));
    screenshots("deploys");

    long version = Long.parseLong(find("#running h3").getText().replace("Deploy ", ""));
    await().untilAsserted(() -> find("#cancel-" + version).click());
    find("dialog .danger").click();
    awaitText("#ended .badge", "cancelled");
    assertThat(new TestQNode(slow.qnodeUrl()).status(version).state())
        .isEqualTo(DeployStatus.State.CANCELLED);
  }

  @Test
  void aTablespaceShowsWhatRunsAndADNodeItsShards() throws Exception {
    qnode.deploy(DeployRequest.of("busy", sample("busy", 3), 1));
    String sql =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)"
            + " SELECT count(*), '%s' FROM n".formatted(MARKUP);
    qnode.http().post("/api/sql/busy", Map.of("sql", sql, "partition", 1), JsonNode.class);

    String scan = "SELECT key AS [%s] FROM items WHERE label = 'secret'".formatted(MARKUP);
    qnode.http().post("/api/sql/busy", Map.of("sql", scan), JsonNode.class);

    visit(node, "tablespaces/busy");
    find("#statistics").click();
    assertThat(awaitText("#slow article", "WITH RECURSIVE n(i) AS").getText())
        .contains("Sent by", "route partition", MARKUP);
    assertThat(awaitText("#shapes article", "WHERE label = ?").getText())
        .contains(
            "1 call",
            "scans items",
            "route merged",
            "Add \"label\" to the indexes of items",
            MARKUP)
        .doesNotContain("secret");
    assertThat(findAll("main img")).isEmpty();
    screenshots("statistics");

    find("h1 a").click();
    find("#holders a").click();
    assertThat(awaitText("#shards tr", "busy").getText()).contains(" 0–2 3 ");
    awaitText("#disk", "free");
    assertThat(findAll("main img")).isEmpty();
    screenshots("dnode");
  }

  @Test
  void unknownNamesAreExplainedAsText() {
    assertThatThrownBy(() -> qnode.http().get("/api/tablespace/none/details", JsonNode.class))
        .hasMessageContaining("No tablespace is named 'none'");
    allowConsoleError("status of 404");
    visit(node, "tablespaces/%3Cb%3Enone");
    awaitText(".notice.error", "No tablespace is named '<b>none'");
    visit(node, "dnodes/%3Cb%3Enone");
    awaitText(".notice.error", "No live DNode is named '<b>none'");
    assertThat(findAll("main b")).isEmpty();
  }

  private Node start(Map<String, String> own, Node.Role... roles) throws Exception {
    Map<String, String> settings = new HashMap<>(own);
    List.of("qnode.port", "dnode.port", "zookeeper.embedded.port")
        .forEach(port -> settings.put(port, "0"));
    settings.put("data.dir", Files.createTempDirectory(folder, "node").toString());
    Node started = nodes.add(Node.start(Settings.of(settings), Set.of(roles)));
    await().until(started::isReady);
    return started;
  }

  private String sample(String label, int shards) throws Exception {
    return SampleTablespace.write(folder.resolve(label), shards, label);
  }

  private void visit(Node server, String page) {
    browser.get(server.qnodeUrl() + "/#/" + page);
  }

  private void submit(String tablespace, String source) {
    find("[name=tablespace]").clear();
    find("[name=tablespace]").sendKeys(tablespace);
    find("[name=folder]").clear();
    find("[name=folder]").sendKeys(source, Keys.ENTER);
  }

  /** Also checks that the page fits a phone. */
  private void screenshots(String name) throws Exception {
    screenshot(name);
    dark(true);
    browser.executeScript("scrollTo(0, document.body.scrollHeight)");
    screenshot(name + "-dark");
    dark(false);
    width(380);
    browser.executeScript("scrollTo(0, 0)");
    screenshot(name + "-narrow");
    assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
        .isLessThanOrEqualTo(380);
    width(1280);
  }
}
