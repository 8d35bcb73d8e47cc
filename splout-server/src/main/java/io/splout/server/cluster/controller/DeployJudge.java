package io.splout.server.cluster.controller;

import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.DNodeReport;
import io.splout.server.cluster.Deploy;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import io.splout.wire.DeployStatus.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Decides whether a running deploy commits, fails or keeps running. A deploy commits once every
 * DNode chosen for it reports its shards and is reached, and its checks have then passed. It fails
 * if one of them reports a problem, if they stall, or if there is no DNode to choose.
 */
final class DeployJudge {
  private final Members members;
  private final MissingDNodes missing;
  private final Policy policy;
  private final long now;

  DeployJudge(Members members, MissingDNodes missing, Policy policy, long now) {
    this.missing = missing;
    this.members = members;
    this.policy = policy;
    this.now = now;
  }

  Catalog advance(Catalog catalog, long id) {
    Deploy deploy = catalog.deploy(id).orElseThrow();
    if (!deploy.running()) {
      return catalog;
    }
    Set<String> awaited = new TreeSet<>();
    boolean unplaced = false;
    for (Version version : deploy.staged()) {
      for (int shard : version.contents().shards().keySet()) {
        List<String> dnodes = version.placement().staying(shard);
        if (dnodes.isEmpty() && !mayGetDNodes(deploy)) {
          return fail(catalog, deploy, whyNoDNode(catalog));
        }
        unplaced |=
            dnodes.size() < (missing.shouldDelayPlacing(policy) ? version.replication() : 1);
        unplaced |= dnodes.stream().anyMatch(missing.unreached()::isAwaited);
        dnodes.stream()
            .filter(dnode -> !members.holds(dnode, version, shard))
            .forEach(awaited::add);
      }
      for (String dnode : awaited) {
        String problem = members.holding(dnode, version).problem();
        if (problem != null) {
          return fail(catalog, deploy, "DNode " + dnode + ": " + problem);
        }
      }
    }
    boolean checking =
        !unplaced && awaited.isEmpty() && deploy.review().checksPassed() < deploy.checks().size();
    if (checking != deploy.review().checking()) {
      // A deploy that loses a DNode during its checks goes back to copying.
      return catalog.withDeploy(deploy.reviewed(deploy.review().withChecking(checking), now));
    }
    if (unplaced || checking) {
      return catalog;
    }
    return awaited.isEmpty() ? commit(catalog, deploy) : watchForStall(catalog, deploy, awaited);
  }

  private String whyNoDNode(Catalog catalog) {
    for (String dnode : members.dnodes().keySet()) {
      Map<String, String> failures = missing.unreached().reach().failures(dnode);
      if (!failures.isEmpty() && !catalog.draining().contains(dnode)) {
        Map.Entry<String, String> first = failures.entrySet().iterator().next();
        return "No DNode that QNodes reach is there to hold the shards. QNode %s cannot reach DNode %s (%s). Check that DNode's dnode.host, certificate and port, and deploy again."
            .formatted(first.getKey(), dnode, first.getValue());
      }
    }
    return "No DNode is there to hold the shards. Start one with 'splout dnode', and deploy again.";
  }

  /**
   * Returns whether the deploy should wait for DNodes to join. The catalog does not list a DNode
   * that holds no shards as missing, yet such a DNode may have dropped out just as the deploy
   * arrived. So a new deploy always waits for a short while.
   */
  private boolean mayGetDNodes(Deploy deploy) {
    return missing.mayStillRejoin() || now - deploy.origin().at() <= policy.deployGraceMillis();
  }

  /**
   * Fails the deploy if the DNodes that it waits for have done no work for too long. Their work for
   * any deploy counts, because waiting in a queue behind another deploy is not a stall.
   */
  private Catalog watchForStall(Catalog catalog, Deploy deploy, Set<String> awaited) {
    long progress = awaited.size();
    for (String dnode : awaited) {
      DNodeReport report = members.dnodes().get(dnode);
      progress = 31 * progress + (report == null ? -1 : report.workDone());
    }
    // The time without ZooKeeper does not count, since no DNode could report its progress then.
    long quiet = now - Math.max(deploy.changedAt(), members.connectedAt());
    if (progress != deploy.progress()) {
      // Progress is recorded only now and then. Recording every advance would rewrite the catalog
      // several times a second.
      return quiet < policy.stallMillis() / 4
          ? catalog
          : catalog.withDeploy(deploy.advanced(progress, now));
    }
    if (quiet <= policy.stallMillis()) {
      return catalog;
    }
    return fail(
        catalog,
        deploy,
        "Stalled: %s got no bytes from %s for %d ms (qnode.deploy.stall.timeout). Check the source and the DNodes' logs."
            .formatted(
                String.join(", ", awaited), String.join(", ", deploy.origin().sources()), quiet));
  }

  private Catalog commit(Catalog catalog, Deploy deploy) {
    if (deploy.staged().stream().anyMatch(this::awaitsChecksums)) {
      return catalog.withDeploy(
          deploy.withStaged(deploy.staged().stream().map(this::withAgreedChecksums).toList()));
    }
    // An earlier deploy may have gone live since this one was first compared.
    DeployDifferences differences =
        new DeployDifferences(catalog, deploy.staged(), deploy.review().forced());
    if (differences.isRefused()) {
      return fail(
          catalog,
          deploy,
          differences.refusal(
              "Another version went live meanwhile, and this one differs from it:"));
    }
    Catalog next = catalog;
    StringBuilder outcome = new StringBuilder();
    for (Version staged : deploy.staged()) {
      Map<Integer, ShardFile> files = new TreeMap<>(staged.contents().shards());
      int fewestCopies = staged.replication();
      for (int shard : staged.contents().shards().keySet()) {
        Set<ShardFile> found = filesFound(staged, shard);
        if (found.size() != 1) {
          return fail(
              catalog,
              deploy,
              "The DNodes got different files for %s. Did its folder change during the deploy?"
                  .formatted(staged.shardId(shard)));
        }
        files.put(shard, found.iterator().next());
        fewestCopies = Math.min(fewestCopies, staged.placement().staying(shard).size());
      }
      if (fewestCopies < staged.replication()) {
        outcome.append(
            "%s has %d of %d copies, for lack of DNodes. The rest are made when more join. "
                .formatted(staged.tablespace(), fewestCopies, staged.replication()));
      }
      Tablespace old = catalog.tablespaces().get(staged.tablespace());
      if (old != null && old.currentVersion().replication() > staged.replication()) {
        outcome.append(
            "The replication of %s is down from %d to %d. Deploy with -r %2$d to keep it. "
                .formatted(
                    staged.tablespace(), old.currentVersion().replication(), staged.replication()));
      }
      boolean measured = !files.equals(staged.contents().shards());
      next =
          makeCurrent(
              next, measured ? staged.withContents(staged.contents().withShards(files)) : staged);
    }
    Deploy compared =
        deploy
            .reviewed(deploy.review().withChanges(differences.summary()), now)
            .withBytesSent(members.bytesReceived(deploy));
    next = next.withDeploy(compared.ended(State.FINISHED, outcome.toString().strip(), now));
    for (Version staged : deploy.staged()) {
      next =
          Operations.supersede(next, staged.tablespace(), deploy.version(), "a newer deploy", now);
    }
    return next;
  }

  /**
   * Returns whether DNodes have yet to report checksums, and agree on those reported so far. A
   * report has room for only a few thousand, and brings the next ones once the catalog has those.
   */
  private boolean awaitsChecksums(Version version) {
    List<Set<ShardFile>> found =
        version.contents().shards().keySet().stream().map(s -> filesFound(version, s)).toList();
    return found.stream().anyMatch(files -> files.contains(ShardFile.UNKNOWN))
        && found.stream().allMatch(files -> files.size() == 1 || files.contains(ShardFile.UNKNOWN));
  }

  private Version withAgreedChecksums(Version version) {
    Map<Integer, ShardFile> files = new TreeMap<>(version.contents().shards());
    files.replaceAll(
        (shard, declared) -> {
          Set<ShardFile> found = filesFound(version, shard);
          return found.size() == 1 ? found.iterator().next() : declared;
        });
    return files.equals(version.contents().shards())
        ? version
        : version.withContents(version.contents().withShards(files));
  }

  /**
   * Returns the size and checksum that were declared for the shard or, if there are none, each
   * different result that its DNodes measured. More than one result means that they got different
   * files.
   */
  private Set<ShardFile> filesFound(Version version, int shard) {
    ShardFile declared = version.contents().shard(shard);
    if (declared.sha256() != null) {
      return Set.of(declared);
    }
    return Set.copyOf(
        version.placement().staying(shard).stream()
            .map(dnode -> members.holding(dnode, version).measured().getOrDefault(shard, declared))
            .toList());
  }

  private static Catalog makeCurrent(Catalog catalog, Version version) {
    Tablespace old = catalog.tablespaces().get(version.tablespace());
    List<Version> versions = new ArrayList<>(old == null ? List.of() : old.versions());
    if (old != null) {
      // The version that was serving moves to the end of the list. If a rollback came before this
      // deploy, that is still the version to keep, and the one that the next rollback returns to.
      versions.removeIf(kept -> kept.id() == old.current());
      versions.add(old.currentVersion());
    }
    versions.add(version);
    return catalog.withTablespace(
        version.tablespace(),
        new Tablespace(version.id(), versions, old == null ? List.of() : old.rejected()));
  }

  private Catalog fail(Catalog catalog, Deploy deploy, String why) {
    return catalog.withDeploy(deploy.ended(State.FAILED, why, now));
  }
}
