package io.splout.server.qnode.check;

import io.splout.error.ErrorCode;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.StagedCheck;
import io.splout.server.cluster.controller.DeployChecks;
import io.splout.server.process.Loop;
import io.splout.server.qnode.admin.Cluster;
import io.splout.server.qnode.query.QueryResult;
import io.splout.server.qnode.query.QueryService;
import io.splout.server.qnode.replica.RoutingTables;
import io.splout.server.rpc.ShardService;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the checks that fall to this QNode, and stores their results. The catalog alone says which
 * those are, so a check stops when its deploy is cancelled, and another QNode starts it again if
 * this one dies.
 */
public final class CheckRunner implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(100);

  private final String qnode;
  private final Cluster cluster;
  private final BooleanSupplier hasView;
  private final QueryService queries;
  private final int timeoutMillis;
  private final Duration retryPeriod;
  private final List<Run> runs = new ArrayList<>();
  private final Loop loop;

  /**
   * @param qnode this QNode's name
   */
  public CheckRunner(
      String qnode,
      Cluster cluster,
      BooleanSupplier hasView,
      QueryService queries,
      Settings settings) {
    this.qnode = qnode;
    this.cluster = cluster;
    this.hasView = hasView;
    this.queries = queries;
    timeoutMillis = settings.get(Keys.DEPLOY_CHECK_MILLIS);
    retryPeriod = Duration.ofMillis(settings.get(Keys.DEPLOY_STALL_MILLIS));
    loop = new Loop("deploy-checks", INTERVAL, this::step);
  }

  public void start() {
    loop.start();
  }

  private void step() throws Exception {
    if (!hasView.getAsBoolean()) {
      return;
    }
    ClusterView view = cluster.view();
    List<StagedCheck> due = DeployChecks.dueOn(qnode, view.catalog(), view.members());
    for (Run run : List.copyOf(runs)) {
      if (due.stream().noneMatch(run::isOf)) {
        run.call.cancel();
        runs.remove(run);
      }
    }
    for (StagedCheck check : due) {
      Run run = runs.stream().filter(started -> started.isOf(check)).findAny().orElse(null);
      if (run == null) {
        run = new Run(check);
        runs.add(run);
        run.send(check, view);
      } else {
        run.advance(check, view);
      }
    }
  }

  /**
   * Returns whether the cluster could not run the query just now, which says nothing about the
   * data.
   */
  private static boolean isTransient(@Nullable QueryResult result) {
    return result instanceof QueryResult.Failed failed
        && (failed.code() == ErrorCode.UNAVAILABLE || failed.code() == ErrorCode.OVERLOADED);
  }

  /** Stops the thread. The queries that it started end when the {@link QueryService} is closed. */
  @Override
  public void close() {
    loop.close();
  }

  /** One check, from its first try until the catalog has its result. */
  private final class Run {
    private final long version;
    private final int index;
    private ShardService.Call call = ShardService.Call.FINISHED;
    private @Nullable Long firstFailureNanos;
    private volatile @Nullable QueryResult result;

    Run(StagedCheck check) {
      version = check.version().id();
      index = check.index();
    }

    boolean isOf(StagedCheck check) {
      return check.version().id() == version && check.index() == index;
    }

    void send(StagedCheck check, ClusterView view) {
      result = null;
      call =
          queries.check(
              check.version().tablespace(),
              RoutingTables.route(check.version(), view.members()),
              check.check().sql(),
              Duration.ofMillis(timeoutMillis),
              ended -> {
                result = ended;
                // A try that is to be repeated waits for the loop's interval.
                if (!isTransient(ended)) {
                  loop.wake();
                }
              });
    }

    void advance(StagedCheck check, ClusterView view) throws Exception {
      QueryResult ended = result;
      if (ended == null) {
        return;
      }
      if (isTransient(ended) && mayTryAgain()) {
        send(check, view);
        return;
      }
      String failure = CheckResults.failure(ended, timeoutMillis);
      cluster.change(c -> DeployChecks.record(c, check, failure, System.currentTimeMillis()));
      if (!cluster.view().equals(view)) {
        loop.wake();
      }
    }

    private boolean mayTryAgain() {
      if (firstFailureNanos == null) {
        firstFailureNanos = System.nanoTime();
      }
      return System.nanoTime() - firstFailureNanos < retryPeriod.toNanos();
    }
  }
}
