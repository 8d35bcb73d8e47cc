package io.splout.server.qnode.query;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.auth.Caller;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Limits how often each customer may query this QNode, and how many queries it may have at once.
 * Customers are told apart by name, so a new token brings no new allowance. Other callers have no
 * such limits.
 */
final class CustomerLimits {
  /** A customer who has been idle may send this many seconds' worth of queries in one burst. */
  private static final int BURST_SECONDS = 5;

  /** Past this many customers, the least active are forgotten and start with a full allowance. */
  private static final int MAX_CUSTOMERS = 50_000;

  /** The right to run one query. */
  interface Permit {
    /** Says that the query has ended. Calling it again does nothing. */
    void release();

    /** The query ends before its caller hears of it, so that the next one finds room. */
    default <T> Consumer<T> releasedBefore(Consumer<T> onResult) {
      return result -> {
        release();
        onResult.accept(result);
      };
    }
  }

  private static final Permit UNLIMITED = () -> {};

  private final int rate;
  private final int concurrency;
  private final LoadingCache<String, Bucket> buckets;

  /** How many queries each customer has now. A customer who has none has no entry. */
  private final Map<String, Integer> unfinished = new ConcurrentHashMap<>();

  CustomerLimits(Settings settings) {
    this(settings, TimeMeter.SYSTEM_NANOTIME);
  }

  CustomerLimits(Settings settings, TimeMeter clock) {
    rate = settings.get(Keys.CUSTOMER_RATE);
    concurrency = settings.get(Keys.CUSTOMER_CONCURRENCY);
    // Bucket4j refuses to refill faster than one token in each nanosecond.
    long refill = Math.min(rate, Duration.ofSeconds(1).toNanos());
    Bandwidth limit =
        Bandwidth.builder()
            .capacity(BURST_SECONDS * refill)
            .refillGreedy(refill, Duration.ofSeconds(1))
            .build();
    buckets =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_CUSTOMERS)
            .build(name -> Bucket.builder().addLimit(limit).withCustomTimePrecision(clock).build());
  }

  /**
   * Admits one query. A query that is refused counts against neither limit.
   *
   * @throws SploutException if the caller is a customer who has reached a limit
   */
  Permit admit(Caller caller) {
    if (caller.grant() == null) {
      return UNLIMITED;
    }
    String name = caller.name();
    unfinished.merge(name, 1, (count, one) -> oneMore(count));
    if (!buckets.get(name).tryConsume(1)) {
      leave(name);
      throw new SploutException(
          ErrorCode.RATE_LIMITED,
          "This customer has sent more than %d queries a second (%s). Try again in a second."
              .formatted(rate, Keys.CUSTOMER_RATE.key()));
    }
    AtomicBoolean released = new AtomicBoolean();
    return () -> {
      if (released.compareAndSet(false, true)) {
        leave(name);
      }
    };
  }

  private int oneMore(int count) {
    if (count >= concurrency) {
      throw new SploutException(
          ErrorCode.RATE_LIMITED,
          "This customer already has %d queries under way (%s). Try again when one has ended."
              .formatted(concurrency, Keys.CUSTOMER_CONCURRENCY.key()));
    }
    return count + 1;
  }

  private void leave(String name) {
    unfinished.computeIfPresent(name, (same, count) -> count == 1 ? null : count - 1);
  }
}
