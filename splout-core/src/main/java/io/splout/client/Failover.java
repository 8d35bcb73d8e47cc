package io.splout.client;

import io.splout.error.ErrorCode;
import io.splout.error.NothingChangedException;
import io.splout.error.SploutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Tries QNodes in order, each once, within one deadline. One that failed lately goes last. */
final class Failover {
  private final List<QNodeConnection> qnodes;
  private final Duration timeout;
  private final Duration attemptTimeout;
  private final Duration avoidFor;
  private final Map<String, Long> failedAtNanos = new ConcurrentHashMap<>();

  Failover(
      List<QNodeConnection> qnodes, Duration timeout, Duration attemptTimeout, Duration avoidFor) {
    this.qnodes = qnodes;
    this.timeout = timeout;
    this.attemptTimeout = attemptTimeout;
    this.avoidFor = avoidFor;
  }

  /** Returns whether the request may succeed on another QNode, or on the same one later. */
  static boolean isTransient(SploutException failure) {
    return failure.code() == ErrorCode.UNAVAILABLE || failure.code() == ErrorCode.OVERLOADED;
  }

  /**
   * Sends a request that does no harm when it runs twice. An answer that may be out of date is
   * returned only if no other QNode gives a fresh one.
   */
  <T> T read(Function<QNodeConnection, T> request) {
    return run(request, false);
  }

  /**
   * Sends a request that must run at most once. The next QNode is tried only if the request
   * certainly had no effect.
   */
  <T> T change(Function<QNodeConnection, T> request) {
    return run(request, true);
  }

  private <T> T run(Function<QNodeConnection, T> request, boolean isChange) {
    long start = System.nanoTime();
    List<QNodeConnection> order = order(start);
    List<SploutException> failures = new ArrayList<>();
    T staleAnswer = null;
    for (int i = 0; i < order.size() && (i == 0 || left(start).toMillis() > 0); i++) {
      QNodeConnection qnode = order.get(i);
      List<String> spares = order.stream().skip(i + 1L).map(QNodeConnection::url).toList();
      Duration left = i == 0 ? timeout : left(start);
      boolean hasFallback = !spares.isEmpty() || staleAnswer != null;
      Duration limit = hasFallback && left.compareTo(attemptTimeout) > 0 ? attemptTimeout : left;
      AtomicBoolean stale = new AtomicBoolean();
      QNodeConnection connection = qnode.within(limit, spares, () -> stale.set(true));
      boolean changeSent = false;
      try {
        if (isChange && order.size() > 1) {
          // A read shows that the QNode is frozen or not ready while it is still safe to move on.
          connection.get("/api/dnodelist", Object.class);
          connection = qnode.within(left(start), List.of(), () -> {});
        }
        changeSent = isChange;
        T answer = request.apply(connection);
        if (isChange || !stale.get()) {
          failedAtNanos.remove(qnode.url());
          return answer;
        }
        failedAtNanos.put(qnode.url(), System.nanoTime());
        staleAnswer = staleAnswer == null ? answer : staleAnswer;
      } catch (SploutException e) {
        if (!isTransient(e)) {
          throw e;
        }
        failedAtNanos.put(qnode.url(), System.nanoTime());
        if (changeSent && !hadNoEffect(e)) {
          throw e instanceof NoAnswerException ? outcomeUnknown(e) : e;
        }
        failures.add(e);
      }
    }
    if (staleAnswer != null) {
      return staleAnswer;
    }
    throw together(failures);
  }

  private Duration left(long startNanos) {
    return timeout.minusNanos(System.nanoTime() - startNanos);
  }

  private static boolean hadNoEffect(SploutException failure) {
    return failure instanceof NothingChangedException
        || failure.code() == ErrorCode.OVERLOADED
        || (failure instanceof NoAnswerException lost && lost.neverSent());
  }

  private List<QNodeConnection> order(long now) {
    List<QNodeConnection> order = new ArrayList<>();
    List<QNodeConnection> avoided = new ArrayList<>();
    for (QNodeConnection qnode : qnodes) {
      Long failedAt = failedAtNanos.get(qnode.url());
      (failedAt != null && now - failedAt < avoidFor.toNanos() ? avoided : order).add(qnode);
    }
    order.addAll(avoided);
    return order;
  }

  private static SploutException outcomeUnknown(SploutException lost) {
    return new SploutException(
        ErrorCode.UNAVAILABLE,
        "The request may have taken effect, so it was not sent again. See /api/deployments before you repeat it. "
            + lost.getMessage(),
        lost);
  }

  private static SploutException together(List<SploutException> failures) {
    SploutException last = failures.get(failures.size() - 1);
    boolean overloaded = failures.stream().anyMatch(e -> e.code() == ErrorCode.OVERLOADED);
    return new SploutException(
        overloaded ? ErrorCode.OVERLOADED : ErrorCode.UNAVAILABLE,
        failures.stream()
            .map(SploutException::getMessage)
            .distinct()
            .collect(Collectors.joining(" ")),
        last);
  }
}
