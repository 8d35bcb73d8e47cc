package io.splout.server.cluster;

import java.util.List;

/**
 * How a deploy's new versions have been judged so far: against the live versions, and by their own
 * checks.
 *
 * @param forced the tablespaces that go live even if the comparison objects
 * @param changes a sentence for each of the main differences from the live versions
 * @param checking whether the shards are all in place, and the deploy waits for its next check
 * @param checksPassed how many of {@link Deploy#checks} have passed. They run in order.
 */
public record Review(
    List<String> forced, List<String> changes, boolean checking, int checksPassed) {
  public static final Review NONE = new Review(List.of(), List.of(), false, 0);

  public Review withChanges(List<String> changed) {
    return new Review(forced, changed, checking, checksPassed);
  }

  public Review withChecking(boolean changed) {
    return new Review(forced, changes, changed, checksPassed);
  }

  public Review withCheckPassed() {
    return new Review(forced, changes, checking, checksPassed + 1);
  }
}
