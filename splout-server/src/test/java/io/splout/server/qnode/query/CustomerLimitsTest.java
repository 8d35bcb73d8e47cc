package io.splout.server.qnode.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bucket4j.TimeMeter;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.auth.Caller;
import io.splout.server.auth.CustomerGrant;
import io.splout.settings.Settings;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The test is its own clock. */
class CustomerLimitsTest implements TimeMeter {
  private long nowNanos;
  private final CustomerLimits limits =
      new CustomerLimits(
          Settings.of(Map.of("auth.customer.rate", "2", "auth.customer.concurrency", "2")), this);

  @Override
  public long currentTimeNanos() {
    return nowNanos;
  }

  @Override
  public boolean isWallClockBased() {
    return false;
  }

  private CustomerLimits.Permit admit(String customer) {
    return limits.admit(
        Caller.customer(customer, new CustomerGrant("shop", Instant.MAX, Map.of())));
  }

  private void assertRefused(String customer, String setting) {
    assertThatThrownBy(() -> admit(customer))
        .hasMessageContaining(setting)
        .isInstanceOfSatisfying(
            SploutException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.RATE_LIMITED));
  }

  @Test
  void afterItsBurstACustomerIsHeldToTheRate() {
    for (int allowed : new int[] {10, 2, 2}) {
      for (int i = 0; i < allowed; i++) {
        admit("ann").release();
      }
      assertRefused("ann", "auth.customer.rate");
      admit("bob").release();
      nowNanos += 1_000_000_000;
    }
  }

  @Test
  void aQueryThatEndsMakesRoomForOneMore() {
    CustomerLimits.Permit first = admit("ann");
    admit("ann");
    for (int i = 0; i < 20; i++) {
      assertRefused("ann", "auth.customer.concurrency");
    }
    admit("bob");
    first.release();
    first.release();
    admit("ann");
    assertRefused("ann", "auth.customer.concurrency");
  }

  @Test
  void otherCallersHaveNoLimits() {
    for (int i = 0; i < 100; i++) {
      assertThat(limits.admit(new Caller(Caller.Rank.READER, Set.of()))).isNotNull();
    }
  }
}
