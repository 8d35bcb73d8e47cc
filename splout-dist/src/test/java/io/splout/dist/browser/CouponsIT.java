package io.splout.dist.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.splout.client.Query;
import io.splout.client.SploutClient;
import io.splout.dist.Shell;
import io.splout.testing.ReferenceFiles;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The coupon page, on the retail example as Pig and {@code generate} build it. */
class CouponsIT extends BrowserTest {
  private static final Path EXAMPLE = Shell.HOME.resolve("tablespaces/retail");
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>Jam</b> & tea";

  private Path data;
  private SploutClient retail;

  @BeforeAll
  void deployTheExample() throws Exception {
    Server server = serve();
    Shell shell = server.shell();
    retail = SploutClient.builder(server.url()).build();
    data = server.process().outFile().getParent().getParent();
    shell.run("java", EXAMPLE.resolve("MakeData.java").toString()).succeeded();
    append("tickets_sample.txt", "2025-01-01\t9007199254740993\tOdd\tOdder\n");
    append("promotional_products.txt", "Odd\tOdder\t" + MARKUP + "\n");
    shell.splout("pig", EXAMPLE.resolve("prepare.pig").toString()).succeeded();
    deploy(server, EXAMPLE.resolve("tablespace.json"));
  }

  @Test
  void couponsFollowTheTickets() throws IOException {
    open("/coupons");
    for (String client : List.of("0", "7", "99")) {
      for (String by : List.of("sub_category", "category")) {
        find("[name=client]").clear();
        find("[value=" + by + "]").click();
        find("[name=client]").sendKeys(client, Keys.ENTER);
        await().until(() -> browser.getCurrentUrl().endsWith("client=" + client + "&by=" + by));
        awaitText("#message", "Picked for client " + client);
        assertThat(texts(".product")).hasSize(5).isEqualTo(bestProducts(client, by));
      }
    }
  }

  @Test
  void theDemoAndItsReadmeAskWhatThePageAsks() throws IOException {
    String sql =
        new ObjectMapper()
            .readTree(EXAMPLE.resolve("demo.json").toFile())
            .at("/queries/0/sql")
            .asText();
    for (String client : List.of("0", "7", "99")) {
      var query = Query.of("retail_example", sql.replace("= 0", "= " + client));
      assertThat(retail.query(query).rows())
          .map(row -> row.getString("product"))
          .isEqualTo(bestProducts(client, "category"));
    }
    assertThat(Files.readString(EXAMPLE.resolve("README.md")))
        .containsIgnoringWhitespaces(sql.replace("= 0", "= 7"));
    assertThat(Files.readString(Shell.HOME.resolve("README.md")))
        .contains(String.join("\n", bestProducts("0", "category")));
  }

  @Test
  void theAddressKeepsItsClientAndBackRestoresTheForm() throws IOException {
    open("/coupons?client=7");
    awaitText("#message", "Picked for client 7");
    find("[value=sub_category]").click();
    find("[name=client]").sendKeys("7", Keys.ENTER);
    awaitText("#message", "Picked for client 77");
    browser.navigate().back();
    await().until(() -> texts("#message").equals(List.of("Picked for client 7")));
    assertThat(find("[value=category]").isSelected()).isTrue();
    assertThat(find("[name=client]").getDomProperty("value")).isEqualTo("7");
    assertThat(texts(".product")).isEqualTo(bestProducts("7", "category"));
  }

  @Test
  void aClerkGetsPlainWordsWhenTheServerIsDown() throws IOException {
    Server server = serve();
    open("/coupons/");
    server.shell().close();
    allowConsoleError("net::ERR_");
    find("[name=client]").sendKeys("7", Keys.ENTER);
    assertThat(awaitText("#message", "try again in a moment").getText()).doesNotContain("node");
    screenshot("coupons-down");
  }

  @Test
  void theConsoleRunsTheArticlesQueryWithNoKey() throws IOException {
    String sql =
        Files.readAllLines(ReferenceFiles.get("sources/retail-coupons.txt")).stream()
            .filter(line -> line.startsWith("SELECT "))
            .findFirst()
            .orElseThrow();
    runInConsole(sql);
    awaitText(".query-facts", "5 rows · Shard 0, found from the SQL");
    // The article leaves ties open, and the expected coupons settle them by name.
    runInConsole(sql.replace(" DESC", " DESC, product"));
    awaitText(".query-facts", "5 rows · Shard 0, found from the SQL");
    assertThat(texts(".result-grid td")).isEqualTo(bestProducts("0", "category"));
  }

  @Test
  void fitsAPhoneAndPrintsOnlyTheCoupons() throws IOException {
    open("/coupons/?client=7");
    find("#print");
    screenshot("coupons");
    dark(true);
    width(340);
    screenshot("coupons-narrow-dark");
    assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
        .isLessThanOrEqualTo(340);
    width(720);
    browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", "print"));
    screenshot("coupons-print");
    assertThat(find("body").getText())
        .contains(bestProducts("7", "category"))
        .doesNotContain("Client id", "Print");
  }

  @Test
  void markupStaysTextAndALargeIdStaysExact() {
    open("/coupons/?client=9007199254740993");
    assertThat(find(".product").getText()).isEqualTo(MARKUP);
    assertThat(findAll(".product *")).isEmpty();
  }

  @Test
  void unknownAndMalformedIdsGetKindWords() {
    open("/coupons/?client=12345");
    awaitText("#message", "no coupons for client 12345");
    assertThat(findAll("#print").get(0).isDisplayed()).isFalse();
    open("/coupons/?client=7+OR+1%3D1");
    awaitText("#message", "no coupons for client 7 OR 1=1");
    assertThat(findAll("li")).isEmpty();
  }

  @Test
  void namesTheMissingTablespaceThenServesIdsThatAreText() throws Exception {
    Server server = serve();
    allowConsoleError("status of 404");
    open("/coupons/?client=7");
    awaitText("#message", "bin/splout demo");

    Path counts = Files.writeString(folder.resolve("counts"), "007\tA\t1\n7\tB\t1\no'k\tC\t1\n");
    Path products =
        Files.writeString(folder.resolve("products"), "A\tApples\nB\tBread\nC\tCheese\n");
    String descriptor =
        """
        {"name": "retail_example", "nPartitions": 2,
         "partitionedTables": [{"name": "retail_top_categories", "partitionFields": "client_id",
           "schema": "client_id:string, category:string, count:long",
           "tableInputs": [{"paths": ["%s"]}]}],
         "replicateAllTables": [{"name": "promotional_products",
           "schema": "category:string, product:string", "tableInputs": [{"paths": ["%s"]}]}]}
        """
            .formatted(counts, products);
    deploy(server, Files.writeString(folder.resolve("text.json"), descriptor));
    Map.of("007", "Apples", "7", "Bread", "o'k", "Cheese")
        .forEach(
            (client, product) -> {
              open("/coupons/?client=" + client);
              awaitText("#message", "Picked for client " + client);
              assertThat(texts(".product")).containsExactly(product);
            });
  }

  @Test
  void namesTheSettingWhenATokenIsNeeded() throws IOException {
    serve("auth.admin.token=a-token-for-this-test");
    allowConsoleError("status of 401");
    open("/coupons/?client=7");
    awaitText("#message", "auth.public.tablespaces");
  }

  @Test
  void aCustomersTokenNeedsNoId() throws Exception {
    Server server =
        serve("auth.jwt.secret=" + "s".repeat(32), "auth.admin.token=a-token-for-this-test");
    Shell shell = server.shell();
    String out = data.resolve("out").toString();
    shell
        .splout("deploy", "-root", out, "-ts", "retail_example", "--token", "a-token-for-this-test")
        .succeeded();
    String expiring = tokenOf(shell, "7", "1s");

    open("/coupons/?client=0#token=" + tokenOf(shell, "7", "1h"));
    awaitText("#message", "Picked for you");
    assertThat(texts(".product")).hasSize(5).isEqualTo(bestProducts("7", "category"));
    assertThat(browser.getCurrentUrl()).doesNotContain("#");
    assertThat(findAll("[name=client]").get(0).isDisplayed()).isFalse();
    screenshot("coupons-token");

    find("[value=sub_category]").click();
    awaitText("button", "Show my coupons").click();
    await().until(() -> browser.getCurrentUrl().endsWith("/coupons/?by=sub_category"));
    browser.navigate().refresh();
    awaitText("#message", "Picked for you");
    assertThat(texts(".product")).isEqualTo(bestProducts("7", "sub_category"));

    // Only the fragment differs from the address in the bar, so the page is not loaded again.
    open("/coupons/?by=sub_category#" + tokenOf(shell, "99", "1h"));
    List<String> others = bestProducts("99", "sub_category");
    await().until(() -> texts(".product").equals(others));

    allowConsoleError("status of 401");
    await()
        .until(
            () ->
                shell
                    .splout("query", "retail_example", "SELECT 1", "--token", expiring)
                    .err()
                    .contains("expired"));
    open("/coupons/#token=" + expiring);
    awaitText("#message", "This link has expired");
    assertThat(findAll("li")).isEmpty();
    open("/coupons/#token=wrong");
    awaitText("#message", "This link does not open any coupons");
  }

  private static String tokenOf(Shell shell, String client, String lifetime) throws Exception {
    String words =
        "token --tablespace retail_example --where client_id=%s --table promotional_products --expires %s";
    return shell.splout(words.formatted(client, lifetime).split(" ", -1)).succeeded().strip();
  }

  private void runInConsole(String sql) {
    browser.get("about:blank");
    open("/#/query?tablespace=retail_example&sql=" + URLEncoder.encode(sql, UTF_8));
    awaitText("button", "Run").click();
  }

  private static void deploy(Server server, Path descriptor) throws Exception {
    Shell shell = server.shell();
    shell.splout("generate", "-tf", descriptor.toString(), "-o", "out").succeeded();
    shell.splout("deploy", "-root", "out", "-ts", "retail_example", "-q", server.url()).succeeded();
  }

  private List<String> bestProducts(String client, String by) throws IOException {
    int shelf = by.equals("category") ? 0 : 1;
    Map<String, Integer> purchases = new HashMap<>();
    rows("tickets_sample.txt").stream()
        .filter(ticket -> ticket[1].equals(client))
        .forEach(ticket -> purchases.merge(ticket[2 + shelf], 1, Integer::sum));
    return rows("promotional_products.txt").stream()
        .filter(product -> purchases.containsKey(product[shelf]))
        .sorted(
            Comparator.<String[]>comparingInt(product -> -purchases.get(product[shelf]))
                .thenComparing(product -> product[2]))
        .map(product -> product[2])
        .limit(5)
        .toList();
  }

  private List<String[]> rows(String file) throws IOException {
    return Files.readAllLines(data.resolve(file)).stream().map(line -> line.split("\t")).toList();
  }

  private void append(String file, String line) throws IOException {
    Files.writeString(data.resolve(file), line, StandardOpenOption.APPEND);
  }
}
