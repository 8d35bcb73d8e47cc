package io.splout.dist.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.client.SploutClient;
import io.splout.testing.SampleTablespace;
import io.splout.wire.DeployRequest;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.interactions.Actions;

/** The query page shows exact values, loses no work, and keeps one token's queries from another. */
@Tag("slow")
class QueryTrustIT extends BrowserTest {
  private static final String ADMIN = "the-admin-token-of-this-test";
  private static final String READER = "the-read-token-of-this-test";
  private static final String CELLS = ".result-grid td";

  private Server server;

  @BeforeAll
  void deploy() throws Exception {
    server = serve("auth.admin.token=" + ADMIN, "auth.read.tokens=" + READER + ":shop");
    String store = SampleTablespace.write(folder.resolve("shop"), 2, "jam");
    SploutClient.builder(server.url())
        .token(ADMIN)
        .build()
        .deploy(List.of(DeployRequest.of("shop", store, 1)), progress -> {});
  }

  @Test
  void signingOutLeavesNothingEvenBehindBack() {
    runAsAdmin("SELECT ? AS secret", "[\"secret\"]");
    type(", 2 ");
    run();
    awaitText("button", "Sign out").click();
    signIn(READER);
    awaitText("nav a", "Query").click();
    assertNoSecret();
    browser.navigate().back();
    awaitText("main a", "shop");
    browser.navigate().back();
    assertNoSecret();
  }

  @Test
  void anotherTabDoesNotSeeTheHistory() {
    runAsAdmin("SELECT 'secret'", "");
    awaitText(".query-history", "secret");
    String first = browser.getWindowHandle();
    browser.switchTo().newWindow(WindowType.TAB);
    try {
      open("/#/query");
      signIn(READER);
      assertNoSecret();
    } finally {
      browser.close();
      browser.switchTo().window(first);
    }
  }

  @Test
  void aWholeRealStaysReal() throws Exception {
    runAsAdmin("SELECT 42 / ? a, 42 / ? b, 2.0 c, '2.0' d", "[100.0, 100]");
    assertThat(texts(CELLS)).containsExactly("0.42", "0", "2.0", "2.0");
    awaitText("button", "Download JSON").click();
    assertThat(downloaded(".json")).content().contains("\"b\":0,\"c\":2.0,\"d\":\"2.0\"");
    assertThat(copy("Copy as curl", "curl")).contains("[100.0,100]");
  }

  @Test
  void theCopiedJavaScriptPrintsEveryRow() throws Exception {
    runAsAdmin(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 150)"
            + " SELECT i / ? AS part FROM n",
        "[100.0]");
    Path program = Files.writeString(folder.resolve("q.mjs"), copy("Copy as JavaScript", "import"));
    try (InputStream client = URI.create(server.url() + "/splout.js").toURL().openStream()) {
      Files.copy(client, folder.resolve("splout.mjs"));
    }
    assertThat(
            server
                .shell()
                .run("env", "SPLOUT_TOKEN=" + READER, "node", program.toString())
                .succeeded())
        .contains("0.01", "1.49");
  }

  @Test
  void aChangedCsvSaysSoAndOffersTheExactOne() throws Exception {
    runAsAdmin("SELECT '+34600111222' phone UNION ALL SELECT NULL", "");
    awaitText("button", "Download CSV").click();
    assertThat(Files.readString(downloaded("shop.csv")))
        .isEqualTo("\ufeffphone\r\n'+34600111222\r\n\"\"\r\n");
    awaitText(".query-copied", "1 value got a leading '");
    screenshot("query-csv");
    awaitText("button", "Download exact CSV").click();
    assertThat(Files.readString(downloaded("-exact.csv")))
        .isEqualTo("phone\r\n+34600111222\r\n\"\"\r\n");
  }

  @Test
  void jsonKeepsTheOrderOfColumns() throws Exception {
    runAsAdmin("SELECT 'a' name, 1 \"2025\", 2 \"2024\"", "");
    awaitText("button", "Download JSON").click();
    assertThat(downloaded(".json")).content().contains("{\"name\":\"a\",\"2025\":1,\"2024\":2}");
  }

  @Test
  void aChosenShardAndAnOutdatedResultAreMarked() throws Exception {
    runAsAdmin("SELECT count(*) FROM items", "");
    find(".query-shard summary").click();
    find("[name=key]").sendKeys("k01");
    awaitText(".query-stale", "The query has changed");
    find(".query-shard summary").click();
    awaitText(".query-shard summary", "key k01");
    run();
    awaitText(".query-output .notice", "Only shard 0 was asked");
    assertThat(findAll(".query-stale").get(0).isDisplayed()).isFalse();
    assertThat(copy("Copy link", "http")).endsWith("FROM+items&key=k01");
    find("[name=params]").sendKeys("[]");
    screenshot("query-outdated");

    findAll(".query-history li button").get(1).click();
    assertThat(findAll(".query-output *")).isEmpty();
    assertThat(texts(".query-shard summary")).containsExactly("Ask one shard only");
  }

  @Test
  void spacesShowAndWideTextFits() throws Exception {
    String japanese = "東京都千代田区丸の内一丁目";
    runAsAdmin(
        "SELECT 'A' a, '  A' b, 'A  ' c, 'A' || char(10) || 'B' d, ? e", "[\"" + japanese + "\"]");
    assertThat(texts(CELLS)).containsExactly("A", "··A", "A··", "A↵B", japanese);
    // Each of these characters is one em wide, and the grid's em is 13 pixels.
    assertThat(findAll(CELLS).get(4).getSize().getWidth()).isGreaterThan(13 * 14);
    screenshot("query-spaces");
  }

  @Test
  void backStepsThroughTheRunsAndNoTextIsLost() {
    runAsAdmin("SELECT 1", "");
    type("2");
    run();
    awaitText("nav a", "Query").click();
    awaitText(CELLS, "12");
    browser.navigate().back();
    awaitSql("SELECT 1");
    browser.navigate().forward();
    awaitSql("SELECT 12");

    type("3");
    awaitText("nav a", "Deploys").click();
    awaitText("h1", "Deploys");
    browser.navigate().back();
    awaitSql("SELECT 123");
    awaitText("nav a", "Deploys").click();
    awaitText("nav a", "Query").click();
    awaitSql("SELECT 123");
  }

  @Test
  void aPageReturnsWithItsQNode() throws Exception {
    allowConsoleError("ERR_INTERNET_DISCONNECTED");
    open("/");
    signIn(READER);
    awaitText("main a", "shop");
    offline(true);
    try {
      awaitText("nav a", "Query").click();
      awaitText("[role=alert]", "This QNode does not answer");
      screenshot("query-unanswered");
    } finally {
      offline(false);
    }
    find(".CodeMirror");
  }

  @Test
  void aReadTokenAndABrokenAddressAreExplained() throws Exception {
    open("/#/deploys");
    signIn(READER);
    awaitText(".sign-in", "You are signed in with a read token");
    signIn(READER);
    awaitText("[role=alert]", "That is a read token");
    screenshot("sign-in-reader");
    open("/#/tablespaces/100%");
    awaitText("h1", "No such page");
  }

  private void runAsAdmin(String sql, String params) {
    open(
        "/#/query?sql=%s&params=%s"
            .formatted(URLEncoder.encode(sql, UTF_8), URLEncoder.encode(params, UTF_8)));
    signIn(ADMIN);
    find(".CodeMirror");
    run();
  }

  private void run() {
    new Actions(browser).keyDown(Keys.CONTROL).sendKeys(Keys.ENTER).keyUp(Keys.CONTROL).perform();
    find(".query-facts");
  }

  private void signIn(String token) {
    find("#token").sendKeys(token, Keys.ENTER);
  }

  private void type(String keys) {
    new Actions(browser).sendKeys(keys).perform();
  }

  /** Clicks a button, and gives the text that the page shows as copied. */
  private String copy(String button, String part) {
    awaitText("button", button).click();
    return awaitText(".query-copied pre", part).getDomProperty("textContent");
  }

  private void awaitSql(String sql) {
    await().untilAsserted(() -> assertThat(texts(".CodeMirror-line")).containsExactly(sql));
  }

  private void assertNoSecret() {
    find(".CodeMirror");
    assertThat(find("[name=params]").getDomProperty("value")).isEmpty();
    Object kept =
        browser.executeScript(
            "return JSON.stringify([location.href, history.state, sessionStorage, localStorage])");
    assertThat(kept + browser.getPageSource()).doesNotContain("secret");
  }

  private void offline(boolean offline) {
    browser.executeCdpCommand("Network.enable", Map.of());
    browser.executeCdpCommand(
        "Network.emulateNetworkConditions",
        Map.of("offline", offline, "latency", 0, "downloadThroughput", -1, "uploadThroughput", -1));
  }
}
