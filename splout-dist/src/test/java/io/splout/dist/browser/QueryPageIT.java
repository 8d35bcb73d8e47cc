package io.splout.dist.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.splout.client.Query;
import io.splout.client.SploutClient;
import io.splout.testing.SampleTablespace;
import io.splout.wire.DeployRequest;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** The console's query page, on a tablespace of two shards. */
@Tag("slow")
class QueryPageIT extends BrowserTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final String CELLS = ".result-grid td";

  private Server server;
  private String store;
  private long version;

  @BeforeAll
  void deploy() throws Exception {
    server = serve();
    store = SampleTablespace.write(folder.resolve("shop"), 2, "jam");
    version = server.qnode().deploy(DeployRequest.of("shop", store, 1));
  }

  @Test
  void aTypedQueryRunsAndComesBackByHistoryAndByUrl() {
    String sql = "SELECT key, label, ? AS big FROM items WHERE key = ?";
    String params = "[9007199254740993, \"k70\"]";
    open("/#/query");
    find("[name=params]").sendKeys(params);
    find(".CodeMirror").click();
    type(sql);
    pressControlEnter();
    awaitText(".query-facts", "1 row · Shard 1, found from the SQL\nVersion " + version);
    assertThat(texts(CELLS)).containsExactly("k70", "jam", "9007199254740993");
    assertThat(find(".query-plan details").getDomProperty("textContent")).contains("items_key");
    assertThat(findAll(".query-plan .notice")).isEmpty();
    String shared = browser.getCurrentUrl();

    browser.get("about:blank");
    open("/#/query");
    awaitText(".query-history li button", sql).click();
    assertForm(sql, params);

    awaitText("button", "Clear history").click();
    browser.get("about:blank");
    browser.get(shared);
    assertForm(sql, params);
    assertThat(findAll(".query-history li")).isEmpty();
  }

  @Test
  void aQueryOverEveryShardSaysSoAndCanBeTakenElsewhere() throws Exception {
    run("SELECT label, count(*) FROM items GROUP BY label");
    awaitText(".query-facts", "1 row · Merged from 2 shards");
    assertThat(texts(CELLS)).containsExactly("jam", "" + SampleTablespace.KEYS);
    awaitText(".query-plan summary", "Stages across shards");
    screenshot("query-merged");
    assertThat(server.shell().run("sh", "-c", copy("Copy as curl")).succeeded())
        .contains("[[\"jam\",100]]", "\"route\":\"merged\"");
  }

  @Test
  void aRefusalLeadsToTheKeyWhichTheUrlThenKeeps() throws Exception {
    allowConsoleError("status of 400");
    String sql = "SELECT key FROM items WHERE rowid = (SELECT max(rowid) FROM items)";
    String reason =
        catchThrowable(
                () -> SploutClient.builder(server.url()).build().query(Query.of("shop", sql)))
            .getMessage();
    run(sql);
    assertThat(awaitText(".query-output .error", "rowid").getText()).contains(reason);
    screenshot("query-refused");

    awaitText("button", "Choose a shard").click();
    type("k01" + Keys.ENTER);
    awaitText(".query-facts", "Shard 0, chosen by the key");
    assertThat(texts(CELLS)).containsExactly("k50");
    screenshot("query-keyed");
    browser.navigate().refresh();
    assertThat(find("[name=key]").getDomProperty("value")).isEqualTo("k01");
    find("[name=partition]").sendKeys("1", Keys.ENTER);
    awaitText(".query-facts", "Shard 1, as asked");
    assertThat(texts(CELLS)).containsExactly("k99");
  }

  @Test
  void tablesAndColumnsAreCompletedAndTabLeavesTheEditor() throws Exception {
    open("/#/query");
    awaitText(".query-tables button", "items");
    type("SELECT la");
    awaitText(".CodeMirror-hint", "label");
    screenshot("query-completion");
    type(Keys.TAB + " FROM it");
    awaitText(".CodeMirror-hint", "items");
    type("" + Keys.DOWN + Keys.ENTER);
    awaitText(".CodeMirror-code", "SELECT label FROM items");
    type(Keys.TAB);
    assertThat(browser.switchTo().activeElement().getText()).isEqualTo("Run");
  }

  @Test
  void aScanGetsAHint() throws Exception {
    run("SELECT key, label, NULL AS note, '' AS blank, x'c0fe' AS raw, 49.8 AS price\nFROM items");
    awaitText(".query-plan .notice", "This query scans items");
    awaitText(".query-plan pre", "SCAN main.items");
    screenshot("query");
    dark(true);
    screenshot("query-dark");
    width(380);
    screenshot("query-narrow");
    assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
        .isLessThanOrEqualTo(380);
  }

  @Test
  void valuesAreToldApartAndMarkupStaysText() {
    run("SELECT NULL, 'NULL', '', x'c0fe', '%s' AS \"%<s\"".formatted(MARKUP));
    awaitText(".result-grid th", MARKUP);
    assertThat(texts(CELLS)).containsExactly("NULL", "NULL", "empty", "BLOB 2 B c0fe", MARKUP);
    assertThat(texts(".value-null, .value-empty")).containsExactly("NULL", "empty");
    awaitText(CELLS, MARKUP).click();
    awaitText(".result-value", MARKUP);
    assertThat(findAll("main img")).isEmpty();
  }

  @Test
  void errorsNameTheirCauseAsText() {
    allowConsoleError("status of 400");
    run("SELECT * FROM \"" + MARKUP + "\"");
    awaitText(".query-output .error", "no such table: " + MARKUP);
    assertThat(findAll("main img")).isEmpty();
    find("[name=params]").sendKeys("k70", Keys.ENTER);
    awaitText(".query-output .error", "Parameters are JSON");
  }

  @Test
  void fiftyThousandRowsNeedFewElements() {
    run(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)"
            + " SELECT 'row ' || i FROM n");
    awaitText(".query-facts", "50,000 rows");
    browser.executeScript("arguments[0].scrollTop = 1e9", find(".result-grid"));
    awaitText(CELLS, "row 50000");
    assertThat(findAll(".result-grid *")).hasSizeLessThan(100);
    find(".query-plan details");
    assertThat(findAll(".query-plan .notice")).isEmpty();
  }

  @Test
  void downloadsAreExactAndHoldNoFormula() throws Exception {
    run("SELECT 9007199254740993 a, NULL b, '' c, '=1+1' \"@d\", -2 e, 'é,\"' f, x'f8' f");
    awaitText("button", "Download CSV").click();
    assertThat(Files.readString(downloaded(".csv")))
        .isEqualTo("\ufeffa,b,c,'@d,e,f,f\r\n9007199254740993,,\"\",'=1+1,-2,\"é,\"\"\",'+A==\r\n");
    awaitText("button", "Download JSON").click();
    assertThat(Files.readString(downloaded(".json")))
        .isEqualToIgnoringNewLines(
            """
            [{"a":9007199254740993,"b":null,"c":"","@d":"=1+1","e":-2,"f":"é,\\"",
            "f:1":{"base64":"+A=="}}]""");
  }

  @Test
  void theCopiedCurlLineRuns() throws Exception {
    run("SELECT 'it''s $HOME `echo no` \\ !',\n?", "[9007199254740993]");
    assertThat(server.shell().run("sh", "-c", copy("Copy as curl")).succeeded())
        .contains("\"rows\":[[\"it's $HOME `echo no` \\\\ !\",9007199254740993]]");
  }

  @Test
  void theCopiedJavaScriptRuns() throws Exception {
    run("SELECT '\"${x}</script>\\' a, :n b", "{\"n\": 9007199254740993}");
    String program = copy("Copy as JavaScript");
    assertThat(program).doesNotContain("</script>");
    String body =
        program.replaceFirst("import .*", "").replaceFirst("console.dir.*", "return objects;");
    assertThat(
            browser.executeScript(
                "return import('/splout.js').then(async ({SploutClient}) => {\n"
                    + body
                    + "\n}).then(([row]) => row.a + ' ' + row.b)"))
        .isEqualTo("\"${x}</script>\\ 9007199254740993");
  }

  @Test
  void aReadTokenIsEnoughAndIsNeverCopied() throws Exception {
    String token = "reader-0123456789abcdef";
    String admin = "admin-0123456789abcdef";
    Server guarded = serve("auth.read.tokens=" + token + ":shop", "auth.admin.token=" + admin);
    SploutClient.builder(guarded.url())
        .token(admin)
        .build()
        .deploy(List.of(DeployRequest.of("shop", store, 1)), status -> {});
    open("/#/query");
    find(".sign-in input").sendKeys(token, Keys.ENTER);
    awaitText(".query-tables button", "items").click();
    pressControlEnter();
    awaitText(".query-facts", "100 rows · Merged from 2 shards");
    assertThat(copy("Copy link")).contains("items").doesNotContain(token);
    assertThat(copy("Copy as JavaScript")).contains("SPLOUT_TOKEN").doesNotContain(token);
    String curl = copy("Copy as curl");
    assertThat(curl).doesNotContain(token);
    guarded.shell().export("SPLOUT_TOKEN", token);
    assertThat(guarded.shell().run("sh", "-c", curl).succeeded()).contains("jam");
  }

  private void run(String sql) {
    run(sql, "");
  }

  private void run(String sql, String params) {
    open("/#/query?tablespace=shop&sql=" + encoded(sql) + "&params=" + encoded(params));
    find(".CodeMirror");
    pressControlEnter();
  }

  /** Clicks a button, and gives what it put on the clipboard. */
  private String copy(String button) {
    browser.executeCdpCommand(
        "Browser.grantPermissions",
        Map.of("permissions", List.of("clipboardReadWrite", "clipboardSanitizedWrite")));
    List<String> before = texts(".query-copied");
    awaitText("button", button).click();
    await().until(() -> !texts(".query-copied").equals(before));
    awaitText(".query-copied", "Copied.");
    return (String) browser.executeScript("return navigator.clipboard.readText()");
  }

  private void assertForm(String sql, String params) {
    awaitText(".CodeMirror-code", sql);
    assertThat(findAll("[name=key]").get(0).isDisplayed()).isFalse();
    assertThat(find("[name=params]").getDomProperty("value")).isEqualTo(params);
  }

  private void type(CharSequence keys) {
    new Actions(browser).sendKeys(keys).perform();
  }

  private void pressControlEnter() {
    new Actions(browser).keyDown(Keys.CONTROL).sendKeys(Keys.ENTER).keyUp(Keys.CONTROL).perform();
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }
}
