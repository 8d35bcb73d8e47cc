package io.splout.server.qnode.postgres.session;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The work that is left of the message in hand, as a stack of steps. A step that must wait for a
 * query or for the client pushes the rest of its work and returns, so no thread ever blocks.
 */
final class Steps {
  private final Deque<Runnable> stack = new ArrayDeque<>(4);
  private final Runnable wake;
  private @Nullable CompletableFuture<?> awaited;

  /**
   * @param wake is called, on any thread, when what was awaited is done
   */
  Steps(Runnable wake) {
    this.wake = wake;
  }

  /** Adds a step, which runs before those that were pushed earlier. */
  void push(Runnable step) {
    stack.push(step);
  }

  /**
   * Passes on a future's result, at once if it has one. Its failure is thrown in place of that.
   * This must be the last thing that a step does.
   *
   * @param timeoutMillis how long to wait, or 0 for as long as it takes
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The pushed step reads the outcome.
  <T> void await(CompletableFuture<T> future, long timeoutMillis, Consumer<T> then) {
    if (future.isDone()) {
      then.accept(future.join());
      return;
    }
    if (timeoutMillis > 0) {
      future.orTimeout(timeoutMillis, TimeUnit.MILLISECONDS);
    }
    awaited = future;
    push(() -> then.accept(resultOf(future)));
    future.whenComplete((result, error) -> wake.run());
  }

  boolean isEmpty() {
    return stack.isEmpty();
  }

  boolean isWaiting() {
    return awaited != null && !awaited.isDone();
  }

  void runNext() {
    awaited = null;
    stack.pop().run();
  }

  /** Drops all steps, and cancels what they wait for. */
  void clear() {
    stack.clear();
    if (awaited != null) {
      awaited.cancel(false);
      awaited = null;
    }
  }

  private static <T> T resultOf(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof TimeoutException) {
        throw new PgError(SqlState.QUERY_CANCELED, "canceling statement due to statement timeout");
      }
      throw e;
    }
  }
}
