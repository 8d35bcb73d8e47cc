package io.splout.server.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.error.SploutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A task's name is its caller's letter and a number. The pool has one thread and the spare. */
class FairWorkersTest {
  private final FairWorkers workers = new FairWorkers("test", 1, 5);
  private final List<String> ran = new CopyOnWriteArrayList<>();
  private final List<String> refused = new CopyOnWriteArrayList<>();
  private final List<CompletableFuture<Void>> gates = new CopyOnWriteArrayList<>();

  @AfterEach
  void stop() {
    workers.shutDown();
    gates.forEach(gate -> gate.complete(null));
  }

  /** Takes a thread until the returned future is completed. */
  private CompletableFuture<Void> occupy(char caller) {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    gates.add(gate);
    assertThat(workers.tryStart(new FairWorkers.Task(caller, gate::join, () -> {}))).isTrue();
    return gate;
  }

  private FairWorkers.Task task(String name) {
    return new FairWorkers.Task(name.charAt(0), () -> ran.add(name), () -> refused.add(name));
  }

  private void submit(String... names) {
    List.of(names).forEach(name -> workers.submit(task(name)));
  }

  private void assertRuns(String... names) {
    await().untilAsserted(() -> assertThat(ran).containsExactly(names));
  }

  @Test
  void callersAreServedInTurn() {
    occupy('x');
    CompletableFuture<Void> spare = occupy('y');
    submit("a1", "a2", "a3", "b1", "b2");
    spare.complete(null);
    assertRuns("a1", "b1", "a2", "b2", "a3");
  }

  @Test
  void theSpareThreadIsOnlyForACallerWithNothingRunning() {
    CompletableFuture<Void> first = occupy('a');
    submit("a1", "b1", "b2");
    assertRuns("b1", "b2");
    assertThat(workers.queued()).isOne();
    first.complete(null);
    assertRuns("b1", "b2", "a1");
  }

  @Test
  void aFullQueueRefusesTheCallerWhoFilledIt() {
    occupy('x');
    CompletableFuture<Void> spare = occupy('y');
    submit("a1", "a2", "a3", "a4", "a5", "a6", "b1", "b2", "b3");
    assertThat(refused).containsExactly("a6", "a5", "a4", "b3");
    spare.complete(null);
    assertRuns("a1", "b1", "a2", "b2", "a3");
  }

  @Test
  void aTaskThatIsRemovedOrFailsLosesNoThread() {
    CompletableFuture<Void> first = occupy('a');
    FairWorkers.Task removed = task("a1");
    workers.submit(removed);
    CompletableFuture<Boolean> cancelled = workers.supply('a', () -> ran.add("a2"), this::busy);
    CompletableFuture<Integer> failing = workers.supply('a', () -> Integer.valueOf(""), this::busy);
    submit("a3");
    assertThat(workers.remove(removed)).isTrue();
    cancelled.cancel(false);
    assertThat(workers.queued()).isEqualTo(2);
    first.complete(null);
    assertRuns("a3");
    assertThat(failing).isCompletedExceptionally();
    await().until(() -> workers.running() == 0);
  }

  @Test
  void moreThreadsStartWaitingTasksAndAShutdownRefusesThem() {
    occupy('a');
    submit("a1");
    workers.resize(2);
    assertRuns("a1");
    workers.resize(1);
    submit("a2");
    workers.shutDown();
    submit("b1");
    assertThat(refused).containsExactly("a2", "b1");
  }

  private SploutException busy() {
    return SploutException.badInput("Busy.");
  }
}
