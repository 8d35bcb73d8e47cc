package io.splout.server.cluster;

import io.splout.wire.DeployStatus.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One attempt to switch one or more tablespaces to a new version, all at the same moment.
 *
 * @param staged the new versions while the deploy runs, and empty once it has ended
 * @param outcome why the deploy ended as it did, and empty while it runs
 * @param changedAt when the deploy ended or, while it runs, when it was last seen to advance
 * @param progress a number that changes whenever the deploy's DNodes advance. Only its changes have
 *     a meaning.
 * @param review if the JSON lacks it, it is {@link Review#NONE}
 * @param bytesSent what its DNodes received in all. It is 0 unless the deploy has finished.
 */
public record Deploy(
    long version,
    Origin origin,
    List<Version> staged,
    State state,
    String outcome,
    long changedAt,
    long progress,
    Review review,
    long bytesSent) {

  public Deploy {
    review = review == null ? Review.NONE : review;
  }

  /** The request behind a deploy: which QNode took it, when, and what it asked for. */
  public record Origin(String qnode, long at, List<String> tablespaces, List<String> sources) {}

  public boolean running() {
    return state == State.RUNNING;
  }

  /** Returns the checks of all the staged versions, in the order in which they run. */
  public List<StagedCheck> checks() {
    List<StagedCheck> all = new ArrayList<>();
    for (Version each : staged) {
      each.contents().checks().forEach(check -> all.add(new StagedCheck(each, all.size(), check)));
    }
    return all;
  }

  /** Returns the check that should run now. There is none while shards are being copied. */
  public Optional<StagedCheck> awaitedCheck() {
    return review.checking()
        ? checks().stream().skip(review.checksPassed()).findFirst()
        : Optional.empty();
  }

  public Deploy withStaged(List<Version> changed) {
    return new Deploy(
        version, origin, changed, state, outcome, changedAt, progress, review, bytesSent);
  }

  public Deploy advanced(long newProgress, long now) {
    return new Deploy(version, origin, staged, state, outcome, now, newProgress, review, bytesSent);
  }

  public Deploy reviewed(Review changed, long now) {
    return new Deploy(version, origin, staged, state, outcome, now, progress, changed, bytesSent);
  }

  public Deploy withBytesSent(long bytes) {
    return new Deploy(version, origin, staged, state, outcome, changedAt, progress, review, bytes);
  }

  public Deploy ended(State end, String why, long now) {
    return new Deploy(
        version, origin, List.of(), end, why, now, 0, review.withChecking(false), bytesSent);
  }
}
