package io.splout.server.qnode.replica;

import io.splout.error.ErrorCode;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends one shard's query to its replicas until one gives a final reply, which is rows or an error
 * that no other replica could avoid. No replica is asked twice, all attempts share one deadline,
 * and the first final reply cancels the other attempts.
 *
 * <p>The lock guards only the decision to make a further attempt, so a query that its first replica
 * answers never takes it. No DNode and no listener is called while the lock is held.
 */
final class ReplicaCall implements ShardService.Call {
  private final ShardRequest request;
  private final List<String> holders;
  private final List<String> standbys;
  private final DNodes dnodes;
  private final Consumer<ShardReply> onReply;
  private final long startNanos = System.nanoTime();
  private final AtomicBoolean over = new AtomicBoolean();

  /** The most recent attempt. Each attempt links to the one before it. */
  private volatile @Nullable Attempt latest;

  private boolean hedged;
  private ShardReply.@Nullable Failure refusal;

  private ReplicaCall(
      ShardRequest request,
      List<String> holders,
      List<String> standbys,
      DNodes dnodes,
      Consumer<ShardReply> onReply) {
    this.request = request;
    this.holders = holders;
    this.standbys = standbys;
    this.dnodes = dnodes;
    this.onReply = onReply;
  }

  /**
   * Starts the call. Like {@link ShardService#query}, it never throws or blocks, and replies
   * exactly once.
   */
  static ShardService.Call start(
      ShardRequest request,
      List<String> holders,
      List<String> standbys,
      DNodes dnodes,
      Hedger hedger,
      Consumer<ShardReply> onReply) {
    if (holders.size() == 1 && standbys.isEmpty()) {
      return dnodes.named(holders.get(0)).query(request, onReply);
    }
    ReplicaCall call = new ReplicaCall(request, holders, standbys, dnodes, onReply);
    Attempt first = call.next(true);
    if (first == null) {
      onReply.accept(
          new ShardReply.Failure(
              ErrorCode.UNAVAILABLE,
              "No live DNode holds " + request.shard() + ". Check that the DNodes are running."));
      return FINISHED;
    }
    first.send();
    if (!call.isOver()) {
      hedger.watch(call);
    }
    return call;
  }

  @Override
  public void cancel() {
    finish(ShardReply.Failure.CANCELLED, null);
  }

  boolean isOver() {
    return over.get();
  }

  long waitedNanos(long nowNanos) {
    return nowNanos - startNanos;
  }

  /** Returns true if more than one responsive DNode is working on the query. */
  boolean isRacing() {
    return running(true) > 1;
  }

  /** Also asks a second replica, at most once for each call. It returns false if it asked none. */
  boolean hedge() {
    Attempt further;
    synchronized (this) {
      further = hedged || running(true) != 1 ? null : next(false);
      hedged |= further != null;
    }
    if (further != null) {
      further.send();
    }
    return further != null;
  }

  /** Asks another replica if every DNode that the call is waiting for has become unresponsive. */
  void failOverIfUnresponsive() {
    Attempt further;
    synchronized (this) {
      further = running(true) == 0 && running(false) > 0 ? next(false) : null;
    }
    if (further != null) {
      further.send();
    }
  }

  private void failOver(Attempt attempt, ShardReply.Failure failure) {
    Attempt further;
    ShardReply.Failure reported;
    synchronized (this) {
      attempt.failed = true;
      // The caller is told the first failure, since that DNode was the likeliest to answer. An
      // overload replaces it, because it tells the caller that trying again will help.
      if (refusal == null || failure.code() == ErrorCode.OVERLOADED) {
        refusal = failure;
      }
      reported = refusal;
      if (running(false) > 0) {
        return;
      }
      further = next(true);
    }
    if (further == null) {
      finish(reported, null);
    } else {
      further.send();
    }
  }

  private void finish(ShardReply reply, @Nullable Attempt winner) {
    if (over.compareAndSet(false, true)) {
      for (Attempt attempt = latest; attempt != null; attempt = attempt.previous) {
        if (!attempt.equals(winner)) {
          attempt.call.cancel();
        }
      }
      onReply.accept(reply);
    }
  }

  private int running(boolean onlyResponsive) {
    int count = 0;
    for (Attempt attempt = latest; attempt != null; attempt = attempt.previous) {
      if (!attempt.failed && (!onlyResponsive || dnodes.isResponsive(attempt.dnode))) {
        count++;
      }
    }
    return count;
  }

  /**
   * Records an attempt on the best replica that has not been asked, and returns it for the caller
   * to send. It returns null if there is no such replica or no time left.
   */
  private @Nullable Attempt next(boolean evenUnresponsive) {
    Attempt previous = latest;
    ShardRequest timed = previous == null ? request : withTimeLeft();
    if (timed == null || isOver()) {
      return null;
    }
    String dnode = unasked(true);
    if (dnode == null && evenUnresponsive) {
      dnode = unasked(false);
    }
    if (dnode == null) {
      return null;
    }
    Attempt attempt = new Attempt(dnode, timed, previous);
    latest = attempt;
    return attempt;
  }

  private @Nullable ShardRequest withTimeLeft() {
    long left =
        request.timeoutMillis() - TimeUnit.NANOSECONDS.toMillis(waitedNanos(System.nanoTime()));
    return left <= 0 ? null : request.withTimeout((int) left);
  }

  private @Nullable String unasked(boolean onlyResponsive) {
    String holder = anyUnasked(holders, onlyResponsive);
    return holder == null ? anyUnasked(standbys, onlyResponsive) : holder;
  }

  /** Chooses at random, so that a lost DNode's load is spread over all the other replicas. */
  private @Nullable String anyUnasked(List<String> names, boolean onlyResponsive) {
    String chosen = null;
    int eligible = 0;
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (!wasAsked(name)
          && (!onlyResponsive || dnodes.isResponsive(name))
          && ThreadLocalRandom.current().nextInt(++eligible) == 0) {
        chosen = name;
      }
    }
    return chosen;
  }

  private boolean wasAsked(String name) {
    for (Attempt attempt = latest; attempt != null; attempt = attempt.previous) {
      if (attempt.dnode.equals(name)) {
        return true;
      }
    }
    return false;
  }

  private final class Attempt implements Consumer<ShardReply> {
    private final String dnode;
    private final ShardRequest timed;
    private final @Nullable Attempt previous;
    private volatile ShardService.Call call = FINISHED;
    private volatile boolean failed;

    Attempt(String dnode, ShardRequest timed, @Nullable Attempt previous) {
      this.dnode = dnode;
      this.timed = timed;
      this.previous = previous;
    }

    void send() {
      call = dnodes.named(dnode).query(timed, this);
      // This check follows the assignment, so that either this thread or finish() cancels an
      // attempt that has lost.
      if (isOver()) {
        call.cancel();
      }
    }

    @Override
    public void accept(ShardReply reply) {
      if (reply instanceof ShardReply.Failure failure && failure.worthRetrying()) {
        failOver(this, failure);
      } else {
        finish(reply, this);
      }
    }
  }
}
