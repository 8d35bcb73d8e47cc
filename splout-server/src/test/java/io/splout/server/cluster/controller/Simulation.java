package io.splout.server.cluster.controller;

import io.splout.error.SploutException;
import io.splout.manifest.Manifest;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.DNodeReport;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.QNodeReport;
import io.splout.server.cluster.StagedCheck;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import io.splout.server.cluster.controller.Operations.Candidate;
import io.splout.server.dnode.ModelDNode;
import io.splout.server.rpc.ShardId;
import io.splout.wire.DeployStatus.State;
import io.splout.wire.RollbackRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Simulates a cluster under one seeded schedule of requests and faults, in ticks of one second.
 * Everything that the nodes learn about each other arrives late. Deleting a shard is safe as long
 * as those lags add up to less than the delete delay, so they are bounded to stay just inside it.
 */
final class Simulation implements ModelDNode.Surroundings {
  private static final int FAULTY_TICKS = 50;
  private static final int TICKS_TO_REST = 350;
  private static final int QUIET_TICKS = ModelDNode.SURE_DELAY_TICKS + 5;
  private static final int MAX_LAG = 2;
  private static final int MAX_LINGER = ModelDNode.SESSION_TICKS + 2;

  /**
   * The ticks that it takes for a controller to see that a report has gone, and then for a DNode to
   * see its new assignment.
   */
  private static final int HEARSAY_TICKS = 7;

  private static final List<String> TABLESPACES = List.of("a", "b", "c");
  private static final List<String> QNODES = List.of("q1", "q2", "q3");

  private final Random random;
  private final Controller controller;
  private final int zones;
  private final Promises promises = new Promises();
  private final List<ModelDNode> running = new ArrayList<>();
  private final List<ModelDNode> stopped = new ArrayList<>();
  private final Map<String, Integer> cutOffUntil = new HashMap<>();
  private final Map<String, Integer> qnodeCutOffUntil = new HashMap<>();
  private final Links links = new Links();
  private final Set<String> neverReached = new HashSet<>();
  private final boolean linksFail;

  /** The ephemeral znodes, which outlive their DNodes until the session expires. */
  private final Map<String, DNodeReport> reports = new HashMap<>();

  private final Map<String, Integer> expiries = new HashMap<>();
  private final Map<String, QNodeReport> qnodes = new TreeMap<>();
  private final List<Members> views = new ArrayList<>(List.of(Members.NONE));
  private final Set<ShardId> fetched = new HashSet<>();
  private final Map<ShardId, Integer> destroyedAt = new HashMap<>();

  /** The checks that each QNode has started, by what it knew then. Their results may come late. */
  private final Map<String, List<StagedCheck>> runningChecks = new TreeMap<>();

  private Catalog catalog = Catalog.empty("cluster");
  private ModelDNode.Supply source = ModelDNode.Supply.DONE;
  private long connectedAt;
  private int names;
  private int tick;
  private int lastActivity;
  private int lastFault;
  private boolean hadLastingCuts;

  Simulation(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    controller = new Controller(new Policy(1 + random.nextInt(3), 1000L * random.nextInt(9), 8000));
    zones = random.nextInt(4);
    linksFail = random.nextInt(3) > 0;
  }

  /** Returns how the deploys ended. */
  Collection<State> run() {
    for (int count = 1 + random.nextInt(5); count > 0; count--) {
      join();
    }
    while (tick < FAULTY_TICKS) {
      advance();
      if (tick == 3 || random.nextInt(3) == 0) {
        request();
      }
      if (random.nextInt(4) == 0) {
        fault();
      }
      if (linksFail && random.nextInt(8) == 0) {
        linkFault();
      }
      if (random.nextInt(40) == 0) {
        connectedAt = now();
      }
      if (random.nextInt(25) == 0 && !running.isEmpty()) {
        pick(running).setDiskFull(random.nextInt(4) > 0);
      }
    }
    source = ModelDNode.Supply.DONE;
    cutOffUntil.clear();
    running.forEach(dnode -> dnode.setDiskFull(false));
    if (running.stream().allMatch(dnode -> catalog.draining().contains(dnode.name()))) {
      join();
    }
    qnodeCutOffUntil.clear();
    hadLastingCuts = links.anyCut();
    if (hadLastingCuts) {
      awaitRest();
      LinkPromises.requireRepaired(catalog, running, QNODES, links);
      mendLinks();
    }
    awaitRest();
    Promises.requireRepaired(catalog, running);
    return promises.outcomes();
  }

  int checkedCommits() {
    return promises.checkedCommits();
  }

  boolean hadLastingCuts() {
    return hadLastingCuts;
  }

  private void awaitRest() {
    int lastTick = tick + TICKS_TO_REST;
    lastActivity = tick;
    while (tick - lastActivity < QUIET_TICKS
        || catalog.deploys().stream().anyMatch(deploy -> deploy.review().checking())
        || catalog.versions().anyMatch(v -> !v.placement().setbacks().isEmpty())) {
      Promises.require(tick < lastTick, "Moves end", catalog);
      advance();
    }
  }

  /** A QNode probes the DNodes that it has heard of, so it hears of a new one late. */
  private void report(String qnode) {
    if (qnodeCutOffUntil.getOrDefault(qnode, 0) > tick) {
      qnodes.remove(qnode);
    } else if (tick % 5 == 0 || random.nextInt(3) == 0) {
      Set<String> routing =
          catalog.tablespaces().values().stream()
              .map(t -> t.currentVersion().key())
              .collect(Collectors.toSet());
      Set<String> tried = new ClusterView(catalog, staleView()).dnodeNames();
      qnodes.put(
          qnode,
          links.probe(qnode, routing, tried, running.stream().map(ModelDNode::name).toList()));
    }
  }

  private void linkFault() {
    lastFault = tick;
    String dnode = "d" + random.nextInt(names);
    switch (random.nextInt(10)) {
      case 0, 1, 2 -> links.cut(pick(QNODES), dnode);
      case 3 -> links.cut("d" + random.nextInt(names), dnode);
      case 4 -> links.cut(Links.ALL, dnode);
      case 5 -> links.cut(pick(QNODES), Links.ALL);
      case 6, 7 -> {
        links.cut(Links.ALL, "d" + names);
        neverReached.add("d" + names);
        join();
      }
      case 8 -> qnodeCutOffUntil.put("q3", tick + 1 + random.nextInt(15));
      default -> mendLinks();
    }
  }

  private void mendLinks() {
    lastFault = tick;
    links.mend();
    neverReached.clear();
  }

  private void advance() {
    tick++;
    expiries.forEach((name, at) -> reports.computeIfPresent(name, (n, r) -> at <= tick ? null : r));
    for (ModelDNode dnode : running) {
      boolean connected = cutOffUntil.getOrDefault(dnode.name(), 0) <= tick;
      boolean reconnects = connected && expiries.remove(dnode.name()) != null;
      if (reconnects || (connected && isDue())) {
        dnode.follow(catalog);
      }
      dnode.work(tick, connected, this);
      if (connected && isDue()) {
        reports.put(dnode.name(), dnode.report());
      }
    }
    QNODES.forEach(this::report);
    views.add(new Members(reports, Members.LiveQNode.inOrderOf(qnodes), connectedAt));
    QNODES.forEach(this::runChecks);
    // A tick has no controller while a new one takes over, and two while the old one has not heard
    // that it was replaced.
    for (int count = !isDue() ? 0 : random.nextInt(5) == 0 ? 2 : 1; count > 0; count--) {
      Members seen = staleView();
      Catalog next = controller.step(catalog, seen, now() + random.nextInt(500));
      if (!next.equals(catalog)) {
        promises.stepped(catalog, next, seen, fetched);
        store(next);
      }
    }
  }

  /** A QNode that is cut off keeps its results until it is back, unless it dies and loses them. */
  private void runChecks(String qnode) {
    if (random.nextInt(10) == 0) {
      runningChecks.remove(qnode);
    } else if (qnodeCutOffUntil.getOrDefault(qnode, 0) <= tick && isDue()) {
      for (StagedCheck check : runningChecks.getOrDefault(qnode, List.of())) {
        boolean holds = check.check().sql().equals("true");
        promises.checked(check, holds);
        Catalog next = DeployChecks.record(catalog, check, holds ? null : "gave false.", now());
        if (!next.equals(catalog)) {
          store(next);
        }
      }
      runningChecks.put(qnode, DeployChecks.dueOn(qnode, catalog, staleView()));
    }
  }

  private List<Manifest.Check> someChecks() {
    return IntStream.range(0, Math.max(0, random.nextInt(6) - 3))
        .mapToObj(n -> new Manifest.Check("check " + n, String.valueOf(random.nextInt(6) > 0)))
        .toList();
  }

  private boolean isDue() {
    return tick % (MAX_LAG + 1) == 0 || random.nextBoolean();
  }

  private Members staleView() {
    return views.get(Math.max(0, views.size() - 1 - random.nextInt(MAX_LAG + 1)));
  }

  private long now() {
    return 1000L * tick;
  }

  private void store(Catalog next) {
    catalog = next;
    lastActivity = tick;
    promises.check(next);
  }

  private void request() {
    String tablespace = pick(TABLESPACES);
    switch (tick == 3 ? 0 : random.nextInt(12)) {
      case 0, 1, 2, 3, 4 -> deploy();
      case 5, 6 -> cancel();
      case 7, 8 -> rollBack(tablespace);
      case 9 -> drop(tablespace);
      default ->
          attempt(
              c ->
                  Operations.drain(
                      c, "d" + random.nextInt(names), random.nextInt(3) > 0, staleView()));
    }
    promises.check(catalog);
  }

  private boolean attempt(UnaryOperator<Catalog> change) {
    try {
      catalog = change.apply(catalog);
      return true;
    } catch (SploutException refused) {
      return false;
    }
  }

  private void deploy() {
    List<String> chosen =
        List.of(pick(TABLESPACES), pick(TABLESPACES)).stream().distinct().toList();
    List<Candidate> candidates = new ArrayList<>();
    for (String name : chosen) {
      long unit = random.nextInt(6) == 0 ? 0 : 100;
      candidates.add(
          Candidates.of(
              name,
              1 + random.nextInt(3),
              1 + random.nextInt(6),
              shard -> unit * (1 + random.nextInt(3)),
              someChecks()));
    }
    catalog = Operations.deploy(catalog, candidates, "q1", now());
    promises.begun(catalog.lastVersion(), chosen);
  }

  private void cancel() {
    long id = catalog.lastVersion();
    if (id > 0) {
      promises.cancelAnswered(id, attempt(c -> Operations.cancel(c, id, now())));
    }
  }

  private void rollBack(String name) {
    Tablespace tablespace = catalog.tablespaces().get(name);
    if (tablespace != null) {
      long id = pick(tablespace.versions()).id();
      if (attempt(
          c ->
              Operations.rollBack(c, List.of(new RollbackRequest(name, id)), staleView(), now()))) {
        promises.rolledBack(name, id);
      }
    }
  }

  private void drop(String name) {
    if (attempt(c -> Operations.drop(c, name, now()))) {
      promises.dropped(name);
    }
  }

  private void fault() {
    lastFault = tick;
    int kind = random.nextInt(10);
    if (kind < 2) {
      source =
          pick(
              List.of(ModelDNode.Supply.DONE, ModelDNode.Supply.STALLED, ModelDNode.Supply.FAILED));
    } else if (kind < 5 && !stopped.isEmpty()) {
      ModelDNode old = stopped.remove(random.nextInt(stopped.size()));
      running.add(old.restartedAs(kind == 2 ? "d" + names++ : old.name()));
    } else if (kind < 4 || running.isEmpty()) {
      join();
    } else {
      harm(pick(running));
    }
  }

  private void harm(ModelDNode dnode) {
    int kind = random.nextInt(5);
    if (kind == 0) {
      if (!dnode.disk().isEmpty()) {
        destroy(dnode, pick(List.copyOf(dnode.disk())));
      }
      return;
    }
    expiries.putIfAbsent(dnode.name(), tick + 1 + random.nextInt(MAX_LINGER));
    if (kind == 1) {
      cutOffUntil.put(dnode.name(), tick + 1 + random.nextInt(15));
      return;
    }
    running.remove(dnode);
    stopped.add(dnode);
    if (kind == 2) {
      List.copyOf(dnode.disk()).forEach(shard -> destroy(dnode, shard));
    }
  }

  private void destroy(ModelDNode dnode, ShardId shard) {
    dnode.disk().remove(shard);
    destroyedAt.put(shard, tick);
  }

  private void join() {
    running.add(new ModelDNode("d" + names++, zones == 0 ? "" : "zone" + random.nextInt(zones)));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public ModelDNode.Supply fetch(String dnode, Version version, int shard) {
    Promises.require(
        !neverReached.contains(dnode), "A DNode that was never reached gets no shard", dnode);
    lastActivity = tick;
    ShardId id = version.shardId(shard);
    List<String> peers = version.placement().dnodes(shard);
    boolean fromPeer =
        running.stream()
            .anyMatch(
                n ->
                    peers.contains(n.name())
                        && links.works(dnode, n.name())
                        && n.disk().contains(id));
    if (!fromPeer && source != ModelDNode.Supply.DONE) {
      return source;
    }
    if (random.nextInt(3) == 0) {
      return ModelDNode.Supply.FLOWING;
    }
    fetched.add(id);
    return ModelDNode.Supply.DONE;
  }

  @Override
  public void deleted(String from, ShardId shard) {
    lastActivity = tick;
    String key = Version.key(shard.tablespace(), shard.version());
    Tablespace tablespace = catalog.tablespaces().get(shard.tablespace());
    boolean kept = tablespace != null && tablespace.version(shard.version()).isPresent();
    if (!kept && qnodes.values().stream().noneMatch(qnode -> qnode.routing().contains(key))) {
      return;
    }
    // A controller cannot take back a decision to delete before it has heard that the other copy is
    // gone.
    boolean tooLateToKnow =
        destroyedAt.containsKey(shard)
            && tick - destroyedAt.get(shard) < MAX_LINGER + HEARSAY_TICKS;
    Promises.require(
        tooLateToKnow
            || running.stream().anyMatch(dnode -> dnode.disk().contains(shard))
            || stopped.stream().anyMatch(dnode -> dnode.disk().contains(shard)),
        "No order deletes the last copy of a version kept or in use",
        shard);
    if (kept && tick - lastFault >= MAX_LINGER + HEARSAY_TICKS) {
      for (String qnode : qnodes.keySet()) {
        Promises.require(
            !links.works(qnode, from)
                || running.stream()
                    .anyMatch(n -> n.disk().contains(shard) && links.works(qnode, n.name())),
            "No order deletes the last copy that a QNode reaches",
            shard);
      }
    }
  }
}
