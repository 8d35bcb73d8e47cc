package io.splout.hadoop.progress;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.wire.DeployStatus;
import io.splout.wire.DeployStatus.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private final StringWriter err = new StringWriter();
  private final AtomicLong seconds = new AtomicLong();
  private final LongSupplier clock = () -> TimeUnit.SECONDS.toNanos(seconds.get());

  @Test
  void aShortBuildSaysNothing() {
    PrintWriter writer = new PrintWriter(err);
    for (BuildProgress progress :
        List.of(
            BuildProgress.shownOn(new PlainLines(writer, clock)),
            BuildProgress.shownOn(new TerminalBars(writer, clock)))) {
      progress.report("t", "sampling keys", 0);
      seconds.incrementAndGet();
      progress.report("t", "writing shards", 0.9);
      progress.ended("t");
    }
    assertThat(err.toString()).isEmpty();
  }

  @Test
  void aLongBuildWritesALineForEachTenth() {
    BuildProgress progress = BuildProgress.shownOn(new PlainLines(new PrintWriter(err), clock));
    for (; seconds.get() < 1000; seconds.incrementAndGet()) {
      progress.report("t", "reading rows", seconds.get() / 1000.0);
    }
    assertThat(err.toString().lines()).hasSize(10).contains("t: 50%, reading rows");
  }

  @Test
  void theBarIsRedrawnInPlaceAndWipedAtTheEnd() {
    BuildProgress progress = BuildProgress.shownOn(new TerminalBars(new PrintWriter(err), clock));
    progress.report("t", "sampling keys", 0);
    seconds.set(3);
    progress.report("t", "reading rows", 0.5);
    assertThat(err.toString()).contains("[##########----------] 50%, reading rows, 0:03");
    progress.ended("t");
    assertThat(err.toString()).doesNotContain("\n").endsWith("\r\033[J");
  }

  @Test
  void aDeployDrawsEachDNodeOnceAndErasesTheBarsBeforeANote() {
    try (ProgressDisplay display = new TerminalBars(new PrintWriter(err), clock)) {
      DeployProgress progress = new DeployProgress(display);
      DeployStatus status =
          deploy(new Progress("a", 0, 2, 1_000_000, 4_000_000), new Progress("b", 1, 2, 0, 0));
      progress.accept(status);
      seconds.set(2);
      progress.accept(status);
      progress.accept(status);
      display.print(() -> err.write("A note."));
    }
    assertThat(err.toString())
        .containsOnlyOnce("[#####---------------] 0/2 shards, 1.0 MB")
        .containsOnlyOnce("[##########----------] 1/2 shards")
        .endsWith("\r\033[A\033[JA note.");
  }

  @Test
  void aDeploysLogSumsTheDNodesAndDoesNotRepeatItself() {
    DeployProgress progress = new DeployProgress(new PlainLines(new PrintWriter(err), clock));
    for (; seconds.get() < 20; seconds.incrementAndGet()) {
      progress.accept(
          deploy(new Progress("a", 1, 2, 1_000_000, 0), new Progress("b", 2, 3, 500_000, 0)));
    }
    assertThat(err.toString().lines())
        .containsExactly("Deploy 4: 3 of 5 shard copies in place, 0.2 MB fetched.");
  }

  @Test
  void aDeploysLogNamesTheCheckThatRuns() {
    DeployProgress progress = new DeployProgress(new PlainLines(new PrintWriter(err), clock));
    DeployStatus.Checking check = new DeployStatus.Checking("shop", "has totals", 2, 3);
    for (; seconds.get() < 20; seconds.incrementAndGet()) {
      progress.accept(
          new DeployStatus(
              4,
              DeployStatus.State.RUNNING,
              List.of("shop"),
              "",
              List.of(),
              List.of(),
              List.of(),
              check,
              0));
    }
    assertThat(err.toString().lines())
        .containsExactly("Deploy 4: running check 2 of 3, 'has totals' of shop.");
  }

  private static DeployStatus deploy(Progress... dnodes) {
    return new DeployStatus(
        4,
        DeployStatus.State.RUNNING,
        List.of("shop"),
        "",
        List.of(dnodes),
        List.of(),
        List.of(),
        null,
        200_000);
  }
}
