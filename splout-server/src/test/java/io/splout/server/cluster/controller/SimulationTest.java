package io.splout.server.cluster.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.wire.DeployStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the controller through seeded fault schedules. */
class SimulationTest {
  private static final int FEW = 150;

  /** {@code -Dschedules=N} runs more. */
  @Test
  void keepsItsPromisesUnderFaults() {
    int schedules = Integer.getInteger("schedules", FEW);
    runWhile(seed -> seed < schedules);
  }

  /** The clock decides only how many schedules run, and a slow machine still runs the fewest. */
  @Test
  @Tag("slow")
  void keepsItsPromisesInAsManySchedulesAsAMinuteAllows() {
    Instant end = Instant.now().plus(Duration.ofMinutes(1));
    runWhile(seed -> seed < 1000 || Instant.now().isBefore(end));
  }

  private static void runWhile(IntPredicate wanted) {
    Map<State, Integer> outcomes = new TreeMap<>();
    int endedCut = 0;
    int checkedCommits = 0;
    int seed = 0;
    for (; wanted.test(seed); seed++) {
      Simulation simulation = new Simulation(seed);
      try {
        simulation.run().forEach(state -> outcomes.merge(state, 1, Integer::sum));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
      }
      checkedCommits += simulation.checkedCommits();
      endedCut += simulation.hadLastingCuts() ? 1 : 0;
    }
    System.out.printf(
        "%d schedules, %d with lasting cuts. Deploys: %s%n", seed, endedCut, outcomes);
    // Schedules in which nothing happens would keep every promise too, so check that things did
    // happen.
    assertThat(endedCut).isGreaterThan(seed / 5);
    assertThat(checkedCommits).isGreaterThan(seed / 10);
    for (State end : List.of(State.FINISHED, State.FAILED, State.CANCELLED)) {
      assertThat(outcomes.get(end)).as(end.name()).isGreaterThan(seed / 5);
    }
  }
}
