package io.splout.dist.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.testing.SampleTablespace;
import io.splout.wire.DeployRequest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The overview follows a server from empty to busy to gone, with no reload. */
class OverviewIT extends BrowserTest {
  @Test
  void followsTheCluster() throws Exception {
    Server server = serve();
    open("/");
    awaitText(".health", "The cluster is healthy");
    awaitText("pre", "bin/splout deploy -q " + server.url());
    screenshot("overview-empty");

    find("[aria-label=Nodes] a").sendKeys(Keys.SHIFT);
    String store = SampleTablespace.write(folder.resolve("shop"), 4, "one");
    server.qnode().deploy(DeployRequest.of("shop", store, 1));
    awaitText(".health", "1 tablespace on 1 live DNode");
    assertThat(texts("[aria-label=Tablespaces] tbody td"))
        .startsWith("shop", "Serving", "100")
        .containsSequence("4", "1");
    assertThat(texts("pre")).isEmpty();
    assertThat(browser.switchTo().activeElement()).isEqualTo(find("[aria-label=Nodes] a"));

    awaitText("#traffic h2", "0 since it started, 0 failed");
    for (int key = 0; key < 100; key++) {
      server.qnode().lookUp("shop", SampleTablespace.key(key));
    }
    assertThatThrownBy(() -> server.qnode().lookUp("missing", "k00"))
        .hasMessageContaining("No tablespace");
    awaitText("#traffic h2", "101 since it started, 1 failed");
    assertThat(findAll(".chart > svg"))
        .hasSize(3)
        .noneMatch(chart -> chart.getDomAttribute("aria-label").matches(".*peak is 0[^.].*"));
    screenshot("overview");
    dark(true);
    screenshot("overview-dark");
    width(380);
    screenshot("overview-narrow");
    assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
        .isLessThanOrEqualTo(380);

    allowConsoleError("Failed to load resource");
    server.shell().close();
    awaitText(".notice.error", "may be out of date");
    awaitText("td", "shop");
    screenshot("overview-gone");
  }

  @Test
  void chartsTheDifferenceBetweenTwoReadings() throws Exception {
    serve();
    open("/#/nowhere");
    awaitText("h1", "No such page");
    String metrics =
        """
        splout_qnode_query_seconds_bucket{tablespace="t",le="0.001"} %d
        splout_qnode_query_seconds_bucket{tablespace="t",le="0.011"} %d
        splout_qnode_query_seconds_bucket{tablespace="t",le="+Inf"} %2$d
        splout_qnode_query_seconds_bucket{tablespace="u",le="0.001"} 0
        splout_qnode_query_seconds_bucket{tablespace="u",le="0.011"} 0
        splout_qnode_query_seconds_bucket{tablespace="u",le="+Inf"} 0
        splout_qnode_query_seconds_count %2$d
        splout_qnode_query_errors_total{code="bad_key"} %d.0
        splout_qnode_query_errors_total{code="sql_error"} %3$d.0
        """;
    String earlier = metrics.formatted(1000, 1000, 1);
    // 100 more queries in 2 s: 80 of up to 1 ms, and 20 of 1 to 11 ms.
    String later = metrics.formatted(1080, 1100, 4);
    assertThat(measures(earlier, later)).isEqualTo(List.of("50.000", "3.000", "0.625", "10.500"));
    assertThat(measures(later, earlier)).as("after a restart").isEqualTo(List.of());
  }

  private Object measures(String before, String after) {
    return browser.executeScript(
        """
        return import("/console/traffic.js").then(({between, parseMetrics}) =>
          Object.values(between(parseMetrics(arguments[0], 0), parseMetrics(arguments[1], 2000)))
            .flatMap((value) => value?.toFixed(3) ?? []));
        """,
        before,
        after);
  }
}
