package io.splout.server.cluster.controller;

import io.splout.error.ErrorCode;
import io.splout.error.Spelling;
import io.splout.error.SploutException;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Contents;
import io.splout.server.cluster.Deploy;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.Reach;
import io.splout.server.cluster.Review;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import io.splout.wire.DeployStatus.State;
import io.splout.wire.RollbackRequest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The changes that operators ask for: deploy, cancel, roll back, drop and drain. Each is a function
 * from one catalog to the next. A change that cannot be made throws {@link SploutException}, and
 * nothing changes.
 */
public final class Operations {
  private static final int MAX_RUNNING_DEPLOYS = 100;

  /**
   * One tablespace of a deploy request, checked and ready to be staged.
   *
   * @param requested the copies that the request asked for. The controller places the rest.
   * @param force whether to go on although the comparison with the live version objects
   */
  public record Candidate(
      String tablespace, int replication, Contents contents, Placement requested, boolean force) {
    /** Creates a candidate that is not forced. */
    public Candidate(String tablespace, int replication, Contents contents, Placement requested) {
      this(tablespace, replication, contents, requested, false);
    }
  }

  private Operations() {}

  /**
   * Starts a deploy, whose number is the {@code lastVersion} of the returned catalog. It is refused
   * if the comparison with a live version objects, and that tablespace is not forced.
   */
  public static Catalog deploy(
      Catalog catalog, List<Candidate> candidates, String qnode, long now) {
    if (catalog.deploys().stream().filter(Deploy::running).count() >= MAX_RUNNING_DEPLOYS) {
      throw new SploutException(
          ErrorCode.OVERLOADED,
          MAX_RUNNING_DEPLOYS + " deploys are running already. Wait for one, or cancel one.");
    }
    // The version number is the time in seconds since 1970. That tells people when the version was
    // deployed, and is small enough to stay exact in JavaScript.
    long id = Math.max(catalog.lastVersion() + 1, now / 1000);
    List<Version> staged =
        candidates.stream()
            .map(
                c ->
                    new Version(
                        c.tablespace(), id, now, c.replication(), c.contents(), c.requested()))
            .toList();
    List<String> forced =
        candidates.stream().filter(Candidate::force).map(Candidate::tablespace).toList();
    DeployDifferences differences = new DeployDifferences(catalog, staged, forced);
    if (differences.isRefused()) {
      throw new SploutException(
          ErrorCode.DEPLOY_REFUSED,
          differences.refusal(
              "Nothing was deployed, because of these differences from the live version:"));
    }
    Review review = new Review(forced, differences.summary(), false, 0);
    Deploy.Origin origin =
        new Deploy.Origin(
            qnode,
            now,
            staged.stream().map(Version::tablespace).toList(),
            staged.stream().map(version -> version.contents().source()).toList());
    return catalog.withDeploy(new Deploy(id, origin, staged, State.RUNNING, "", now, 0, review, 0));
  }

  /**
   * Cancels a running deploy. If the deploy has already ended, the refusal says how. So when a
   * cancel races with a commit, exactly one of them wins.
   */
  public static Catalog cancel(Catalog catalog, long version, long now) {
    Deploy deploy =
        catalog
            .deploy(version)
            .orElseThrow(
                () ->
                    new SploutException(
                        ErrorCode.NOT_FOUND,
                        "No deploy is running with the version " + version + "."));
    if (!deploy.running()) {
      String end =
          deploy.state() == State.FINISHED
              ? "finished. Roll back to undo it"
              : "ended without changing anything";
      throw new SploutException(
          ErrorCode.CONFLICT, "Deploy %d has already %s.".formatted(version, end));
    }
    return catalog.withDeploy(deploy.ended(State.CANCELLED, "It was cancelled.", now));
  }

  /**
   * Switches all the requested tablespaces to kept versions. Every shard of those versions must be
   * on a live DNode that some QNode reaches. One QNode's broken link does not hold up a rollback.
   */
  public static Catalog rollBack(
      Catalog catalog, List<RollbackRequest> requests, Members members, long now) {
    Catalog next = catalog;
    for (RollbackRequest request : requests) {
      String name = String.valueOf(request.tablespace());
      Tablespace tablespace = tablespace(catalog, name);
      List<Long> kept = tablespace.versions().stream().map(Version::id).toList();
      Long asked = request.version();
      Version target =
          (asked == null ? tablespace.previous() : tablespace.version(asked)).orElse(null);
      if (target == null) {
        throw new SploutException(
            ErrorCode.NOT_FOUND,
            "%s has no version %s. It is at %d, and keeps %s."
                .formatted(
                    name,
                    asked == null ? "before the current one that was not rolled back from" : asked,
                    tablespace.current(),
                    kept));
      }

      List<Integer> absent = members.shardsWithFewerCopies(target, 1);
      if (!absent.isEmpty()) {
        throw new SploutException(
            ErrorCode.CONFLICT,
            "No live DNode holds %s. Start its DNode, or choose another version."
                .formatted(target.shardId(absent.get(0))));
      }
      requireReached(target, members);
      next = next.withTablespace(name, tablespace.switchedTo(target));
      next = supersede(next, name, Long.MAX_VALUE, "a rollback", now);
    }
    return next;
  }

  private static void requireReached(Version version, Members members) {
    Reach reach = new Reach(members);
    for (int shard : version.contents().shards().keySet()) {
      List<String> holders = members.holders(version, shard);
      if (holders.stream().noneMatch(reach::isReached)) {
        throw new SploutException(
            ErrorCode.CONFLICT,
            "%s is only on %s, which no QNode reaches. 'splout status' says why. Mend that, or choose another version."
                .formatted(version.shardId(shard), String.join(" and ", holders)));
      }
    }
  }

  /** Forgets every version of a tablespace, and ends the deploys that would bring it back. */
  public static Catalog drop(Catalog catalog, String tablespace, long now) {
    if (catalog.versions().noneMatch(version -> version.tablespace().equals(tablespace))) {
      throw unknownTablespace(tablespace);
    }
    Map<String, Tablespace> rest = new TreeMap<>(catalog.tablespaces());
    rest.remove(tablespace);
    return supersede(catalog.withTablespaces(rest), tablespace, Long.MAX_VALUE, "a drop", now);
  }

  /** Starts or stops emptying a DNode. Its copies are removed only once other DNodes hold them. */
  public static Catalog drain(Catalog catalog, String dnode, boolean draining, Members members) {
    Set<String> known = new TreeSet<>(members.dnodes().keySet());
    known.addAll(catalog.draining());
    catalog.versions().forEach(version -> known.addAll(version.placement().dnodes()));
    if (!known.contains(dnode)) {
      throw new SploutException(
          ErrorCode.NOT_FOUND,
          "No DNode is named '%.200s'. Give its host:port as status lists it.".formatted(dnode)
              + Spelling.didYouMean(dnode, known));
    }
    Set<String> changed = new TreeSet<>(catalog.draining());
    Reach reach = new Reach(members);
    if (!draining) {
      changed.remove(dnode);
    } else if (changed.add(dnode)
        && members.dnodes().containsKey(dnode)
        && members.dnodes().keySet().stream()
            .filter(reach::isReached)
            .allMatch(changed::contains)) {
      throw new SploutException(
          ErrorCode.CONFLICT,
          dnode
              + " is the last DNode that can take shards. Start another that QNodes reach before you drain it.");
    }
    Set<String> gone = new TreeSet<>(catalog.roster().goneWhileDraining());
    gone.remove(dnode);
    if (draining && !members.dnodes().containsKey(dnode)) {
      gone.add(dnode);
    }
    return catalog.withDraining(changed).withRoster(catalog.roster().withGoneWhileDraining(gone));
  }

  private static Tablespace tablespace(Catalog catalog, String name) {
    Tablespace tablespace = catalog.tablespaces().get(name);
    if (tablespace == null) {
      throw unknownTablespace(name);
    }
    return tablespace;
  }

  private static SploutException unknownTablespace(String name) {
    return new SploutException(
        ErrorCode.UNKNOWN_TABLESPACE,
        "No tablespace named '%.200s' is deployed. 'splout status' lists them.".formatted(name));
  }

  /**
   * Fails the tablespace's running deploys that are older than {@code id}, so that none of them can
   * finish later and undo the newer change.
   */
  static Catalog supersede(Catalog catalog, String tablespace, long id, String cause, long now) {
    Catalog next = catalog;
    for (Deploy deploy : catalog.deploys()) {
      if (deploy.running()
          && deploy.version() < id
          && deploy.origin().tablespaces().contains(tablespace)) {
        String why =
            "Overtaken by %s of %s. Deploy again if you still want it."
                .formatted(cause, tablespace);
        next = next.withDeploy(deploy.ended(State.FAILED, why, now));
      }
    }
    return next;
  }
}
