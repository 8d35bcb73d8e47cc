package io.splout.server.qnode.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.server.auth.Caller;
import io.splout.server.sql.syntax.Parameters;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ShapeTableTest {
  private final Set<String> deployed = new HashSet<>(Set.of("quiet", "noisy"));
  private final ShapeTable table = new ShapeTable(50, deployed::contains);

  @Test
  void aFloodOfShapesKeepsTheCostlyOnesAndThoseOfOtherTablespaces() {
    run("quiet", "cheap", 1);
    run("noisy", "costly", 1_000_000);
    for (int i = 0; i < 1000; i++) {
      run("noisy", "c" + i, 1000);
    }
    List<ShapeTotals> noisy = table.sectionOf("noisy").costliestFirst();
    assertThat(noisy).hasSizeBetween(40, 49);
    assertThat(noisy.get(0).report(1).sql()).isEqualTo("SELECT costly");
    assertThat(table.sectionOf("noisy").dropped.sum()).isEqualTo(1001 - noisy.size());
    assertThat(table.sectionOf("quiet").costliestFirst()).hasSize(1);
    deployed.remove("noisy");
    assertThat(table.sectionOf("noisy")).isNull();
  }

  @Test
  void theP99IsAtMostAnEighthTooHigh() {
    Random random = new Random(1);
    for (int round = 0; round < 100; round++) {
      long[] nanos = random.longs(200, 10_000, 20_000L << (round % 25)).toArray();
      ShapeTotals totals = null;
      for (long each : nanos) {
        totals = run("quiet", "c" + round, each);
      }
      Arrays.sort(nanos);
      double exact = nanos[197] / 1e6;
      assertThat(totals.report(1).p99Millis()).isBetween(exact - 0.001, exact * 1.125 + 0.001);
    }
  }

  private ShapeTotals run(String tablespace, String column, long nanos) {
    FinishedQuery.Protocol http = FinishedQuery.Protocol.HTTP;
    Caller caller = new Caller(Caller.Rank.ADMIN, Set.of());
    ShapeTotals totals =
        table.totalsOf(
            table.sectionOf(tablespace),
            new ShapeTotals.Key(ShapeTest.sqlite("SELECT " + column), http, false));
    totals.add(
        new FinishedQuery(
            new FinishedQuery.Request(caller, http, tablespace, "", Parameters.NONE),
            nanos,
            "key",
            1,
            List.of(0),
            1,
            null));
    return totals;
  }
}
