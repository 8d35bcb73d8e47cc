package io.splout.client;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Tells a frozen QNode from a slow query while one answer is awaited: a QNode that runs answers its
 * health check at once, whatever its queries do.
 */
record FreezeWatch(HttpClient http, CompletableFuture<?> answer, long deadlineNanos) {
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(1);
  private static final Duration LONGEST_CHECK = Duration.ofSeconds(2);

  private enum Health {
    GOOD,
    /** An error, or a refused connection. A QNode that is stopping still finishes its queries. */
    BAD,
    SILENT
  }

  /**
   * Returns true as soon as the QNode ignores a health check while one of the spare QNodes is
   * ready. It returns false when the answer or the deadline comes first, and at once if there are
   * no spares.
   */
  boolean findsFrozen(String url, List<String> spares) throws InterruptedException {
    while (!spares.isEmpty()) {
      waitFor(answer, BETWEEN_CHECKS);
      if (isOver()) {
        return false;
      }
      if (check(url + "/health/live") == Health.SILENT) {
        for (String spare : spares) {
          if (!isOver() && check(spare + "/health/ready") == Health.GOOD) {
            return !isOver();
          }
        }
      }
    }
    return false;
  }

  private Health check(String url) throws InterruptedException {
    CompletableFuture<HttpResponse<Void>> check =
        http.sendAsync(
            HttpRequest.newBuilder(URI.create(url)).build(),
            HttpResponse.BodyHandlers.discarding());
    try {
      waitFor(CompletableFuture.anyOf(answer, check), LONGEST_CHECK);
      return check
          .handle(
              (reply, error) ->
                  error == null && reply.statusCode() == 200 ? Health.GOOD : Health.BAD)
          .getNow(Health.SILENT);
    } finally {
      check.cancel(true);
    }
  }

  private boolean isOver() {
    return answer.isDone() || System.nanoTime() - deadlineNanos >= 0;
  }

  private void waitFor(CompletableFuture<?> event, Duration longest) throws InterruptedException {
    try {
      event.get(
          Math.min(longest.toNanos(), deadlineNanos - System.nanoTime()), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException ignored) {
      // The caller looks at what has ended, and how.
    }
  }
}
