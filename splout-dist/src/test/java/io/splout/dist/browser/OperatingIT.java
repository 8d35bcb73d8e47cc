package io.splout.dist.browser;

import static io.splout.server.Node.Role.DNODE;
import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.server.Node;
import io.splout.server.process.Resources;
import io.splout.settings.Settings;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.ClusterStatus;
import io.splout.wire.DeployRequest;
import io.splout.wire.DeployStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The operator's pages do what was asked exactly once, and say only what is true now. */
@Tag("slow")
class OperatingIT extends BrowserTest {
  private static final String CASE_SENSITIVE = "PRAGMA case_sensitive_like = true";

  private final Resources nodes = new Resources();
  private Node node;
  private TestQNode qnode;

  /** Fetches are throttled, so a deploy of one shard is quick, and one of 100 shards is slow. */
  @BeforeAll
  void startNode() throws Exception {
    node = start("shared", Map.of("fetcher.bytes.per.sec.throttle", "60000"), QNODE, DNODE);
    qnode = new TestQNode(node.qnodeUrl());
  }

  @AfterAll
  void stopNodes() {
    nodes.close();
  }

  @Test
  void aDoubleClickStartsOneDeployWhichKeepsTheInitStatements() throws Exception {
    String store = sample("strict", 1);
    Files.writeString(folder.resolve("strict/init-statements"), CASE_SENSITIVE);
    qnode.deploy(DeployRequest.of("twice", store, 1));
    assertThat(likeIgnoresCase("twice")).isFalse();

    visit("deploys");
    fill("twice", sample("plain", 1));
    new Actions(browser)
        .click(find(".deploy-form button"))
        .pause(Duration.ofMillis(200))
        .click()
        .perform();
    awaitText(".outcome", "finished. It keeps these init statements: " + CASE_SENSITIVE);
    assertThat(deploysOf("twice")).hasSize(2);
    qnode.assertServes("twice", "plain");
    assertThat(likeIgnoresCase("twice")).isFalse();
    screenshot("deploys-finished");

    find("[name=keep-init]").click();
    fill("twice", sample("loose", 1)).sendKeys(Keys.ENTER, Keys.ENTER);
    await().until(() -> likeIgnoresCase("twice"));
    assertThat(deploysOf("twice")).hasSize(3);
  }

  @Test
  void aSimilarNameIsQuestionedAndCanBeDropped() throws Exception {
    qnode.deploy(DeployRequest.of("shop", sample("lower", 1), 1));
    visit("deploys");
    fill("Shop", sample("upper", 1)).sendKeys(Keys.ENTER);
    awaitText("dialog", "shop exists");
    assertThat(deploysOf("Shop")).isEmpty();
    find("dialog .danger").click();
    awaitText("#ended a", "Shop").click();

    allowConsoleError("status of 404");
    find("#drop").click();
    awaitText("dialog", "Drop Shop?");
    find("dialog .danger").click();
    find(".health");
    assertThat(qnode.http().get("/api/tablespaces", String[].class)).doesNotContain("Shop");
    qnode.assertServes("shop", "lower");
  }

  @Test
  void aSlowClickOnCancelOutlastsARefresh() throws Exception {
    long version = qnode.startDeploy(DeployRequest.of("slow", sample("slow", 100), 1));
    visit("deploys");
    find("#running progress");
    await()
        .untilAsserted(
            () -> new Actions(browser).clickAndHold(find("#cancel-" + version)).perform());
    long loads = clusterLoads();
    await().until(() -> clusterLoads() >= loads + 2);
    new Actions(browser).release().perform();
    find("dialog .danger").click();
    awaitText(".outcome", "is cancelled");
    assertThat(qnode.status(version).state()).isEqualTo(DeployStatus.State.CANCELLED);
  }

  @Test
  void aRollbackNamesItsConsequencesAndNothingOutlivesItsVersion() throws Exception {
    long first = qnode.deploy(DeployRequest.of("back", sample("first", 1), 1));
    long second = qnode.deploy(DeployRequest.of("back", sample("second", 1), 2));
    long running = qnode.startDeploy(DeployRequest.of("back", sample("third", 100), 1));
    visit("tablespaces/back");
    find("#switch-" + first).click();
    assertThat(find("dialog").getText())
        .contains("lowers the copies of each shard from 2 to 1", "ends deploy " + running);
    screenshot("rollback");
    find("dialog .danger").click();
    awaitText(".outcome", "back is now at version " + first);

    find("#switch-" + second).click();
    awaitText("dialog", "in place of version " + first);
    long newest = qnode.deploy(DeployRequest.of("back", sample("fourth", 1), 1));
    awaitText(".outcome", "your change was not made");
    assertThat(findAll("dialog")).isEmpty();
    qnode.assertServes("back", "fourth");

    find("#switch-" + first).click();
    find("dialog .danger").click();
    awaitText(".outcome", "back is now at version " + first);
    qnode
        .http()
        .post(
            "/api/rollback",
            List.of(Map.of("tablespace", "back", "version", newest)),
            Object.class);
    awaitText("#versions tr", newest + " serving");
    assertThat(texts(".outcome")).containsExactly("");
  }

  @Test
  void aFailedDeployStaysOnTheOverviewUntilItIsDismissed() throws Exception {
    String store = sample("broken", 1);
    Files.delete(folder.resolve("broken/store/0.db"));
    visit("deploys");
    fill("broken", store).sendKeys(Keys.ENTER);
    assertThat(awaitText(".outcome", "failed").getText()).doesNotContain("Started");

    String longName = "orders_of_every_customer_by_region_and_quarter_since_2019";
    qnode.deploy(DeployRequest.of(longName, sample("long", 1), 1));
    width(380);
    visit("");
    awaitText("td", longName);
    screenshot("overview-long-name");
    assertThat(findAll(".listing .badge"))
        .isNotEmpty()
        .allMatch(state -> state.getRect().getX() + state.getRect().getWidth() <= 380);

    awaitText(".notice.warn:has(button)", "of broken failed");
    find("#dismiss-" + deploysOf("broken").get(0).version()).click();
    browser.navigate().refresh();
    awaitText("td", longName);
    assertThat(find("main").getText()).doesNotContain("of broken failed");
  }

  @Test
  void chartsKeepALonePointAfterBack() throws Exception {
    qnode.deploy(DeployRequest.of("charted", sample("charted", 1), 1));
    visit("");
    find(".chart");
    qnode.lookUp("charted", "k00");
    await().until(() -> !findAll(".chart circle.warn").isEmpty());
    find("nav a[href='#/deploys']").click();
    find(".deploy-form");
    browser.navigate().back();
    assertThat(find(".chart circle.warn").getRect().getWidth()).isGreaterThanOrEqualTo(5);
    browser.executeScript("scrollTo(0, document.body.scrollHeight)");
    screenshot("overview-lone-point");
  }

  @Test
  void aLostShardNamesItsRemedy() throws Exception {
    Node alone = start("qnode", Map.of(), QNODE);
    Map<String, String> joined = Map.of("zookeeper.connect", alone.zookeeper());
    Node dnode = start("dnode", joined, DNODE);
    TestQNode own = new TestQNode(alone.qnodeUrl());
    await().until(() -> own.http().get("/api/dnodelist", String[].class).length == 1);
    browser.get(alone.qnodeUrl());
    awaitText("pre", "bin/splout serve sales.csv --key");
    screenshot("overview-empty");

    own.deploy(DeployRequest.of("lost", sample("lost", 1), 1));
    Files.delete(folder.resolve("lost/store/0.db"));
    try (Stream<Path> files = Files.walk(folder.resolve("data-dnode"))) {
      for (Path shard : files.filter(file -> file.toString().endsWith(".db")).toList()) {
        Files.delete(shard);
      }
    }
    browser.get(alone.qnodeUrl() + "/#/tablespaces/lost");
    awaitText(".notice.error", "needs a new deploy.");
    assertThat(find("main").getText()).doesNotContain("Start the missing", "fetching");
    awaitText("#holders", "fetch failed");
    screenshot("tablespace-lost");

    String name = dnode.dnodeName();
    dnode.close();
    allowConsoleError("status of 404");
    allowConsoleError("status of 503");
    browser.get(alone.qnodeUrl() + "/#/dnodes/" + name);
    awaitText(".notice.error", "DNode " + name + " is down");
    screenshot("dnode-down");
    browser.navigate().back();
    awaitText(".notice.error", "Start the missing DNodes: " + name);
  }

  private Node start(String name, Map<String, String> own, Node.Role... roles) throws Exception {
    Map<String, String> settings = new HashMap<>(own);
    List.of("qnode.port", "dnode.port", "zookeeper.embedded.port")
        .forEach(port -> settings.put(port, "0"));
    settings.put("data.dir", folder.resolve("data-" + name).toString());
    Node started = nodes.add(Node.start(Settings.of(settings), Set.of(roles)));
    await().until(started::isReady);
    return started;
  }

  private String sample(String label, int shards) throws Exception {
    return SampleTablespace.write(folder.resolve(label), shards, label);
  }

  private void visit(String page) {
    browser.get(node.qnodeUrl() + "/#/" + page);
  }

  /** Fills in the deploy form, and returns its last field. */
  private WebElement fill(String tablespace, String source) {
    find("[name=tablespace]").clear();
    find("[name=tablespace]").sendKeys(tablespace);
    WebElement field = find("[name=folder]");
    field.sendKeys(source);
    return field;
  }

  private List<DeployStatus> deploysOf(String tablespace) {
    return qnode.http().get("/api/cluster", ClusterStatus.class).deploys().stream()
        .map(ClusterStatus.Deploy::status)
        .filter(status -> status.tablespaces().contains(tablespace))
        .toList();
  }

  private boolean likeIgnoresCase(String tablespace) {
    Map<String, Object> query = Map.of("sql", "SELECT 'a' LIKE 'A'", "partition", 0);
    JsonNode answer = qnode.http().post("/api/sql/" + tablespace, query, JsonNode.class);
    return answer.at("/rows/0/0").asBoolean();
  }

  /** Counts the times that the page has loaded the cluster's state. */
  private long clusterLoads() {
    return (Long)
        browser.executeScript(
            "return performance.getEntriesByName(location.origin + '/api/cluster').length");
  }
}
