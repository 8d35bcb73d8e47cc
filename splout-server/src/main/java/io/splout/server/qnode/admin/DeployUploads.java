package io.splout.server.qnode.admin;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.manifest.TablespaceLayout;
import io.splout.server.auth.Credentials;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Deploy;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.Version;
import io.splout.server.http.Exchange;
import io.splout.server.qnode.admin.UploadRelay.Piece;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.UploadedFile;
import io.splout.wire.DeployUpload;
import io.splout.wire.DeployUpload.Receipt;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/**
 * The QNode's part in uploading shards. When none of a shard's DNodes can fetch it, the deploy's
 * status asks the client for the file, and the QNode passes each piece on to a DNode. If that DNode
 * gives no answer, the piece goes through another QNode, or to another DNode that awaits the shard.
 */
final class DeployUploads {
  private static final int MAX_UPLOADS_LISTED = 64;

  /** No further path is tried after this long, so that the client gets an answer in time. */
  private static final Duration LONGEST_SEARCH = Duration.ofSeconds(10);

  /** The failures by which another QNode shows that it cannot pass a piece on. */
  private static final Set<ErrorCode> QNODE_FAILURES =
      EnumSet.of(
          ErrorCode.UNAVAILABLE,
          ErrorCode.OVERLOADED,
          ErrorCode.UNAUTHENTICATED,
          ErrorCode.FORBIDDEN);

  /** A way to a DNode, which leads through another QNode unless {@code through} is null. */
  private record Path(String dnode, @Nullable String through) {}

  private final Cluster cluster;
  private final UploadRelay relay;

  /** When each path failed last, by the wall clock. The paths that failed are tried last. */
  private final Cache<Path, Long> failedAt =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(30)).build();

  DeployUploads(Cluster cluster, UploadRelay relay) {
    this.cluster = cluster;
    this.relay = relay;
  }

  /**
   * Lists the uploads that the deploy is waiting for. Each shard is uploaded to only one DNode, and
   * the others then fetch it from that one. Until they have it, they are listed after the rest: a
   * DNode accepts such a second upload only if it cannot reach its peers. Table files come before
   * shards, and go the same way. An update's changes are small, and go to each DNode that can use
   * them.
   */
  static List<DeployUpload> needed(Deploy deploy, Members members) {
    List<DeployUpload> first = new ArrayList<>();
    List<DeployUpload> second = new ArrayList<>();
    for (Version version : deploy.staged()) {
      List<Integer> files = new ArrayList<>(version.contents().tableFiles().keySet());
      files.addAll(version.contents().shards().keySet());
      for (int shard : files) {
        for (String dnode : version.placement().staying(shard)) {
          if (members.holding(dnode, version).awaitedChanges().contains(shard)) {
            first.add(upload(version, shard, true, dnode, members));
          }
        }
        List<String> awaiting = awaiting(version, shard, members);
        int live = liveRecipients(version, shard, members).size();
        if (isHeld(version, shard, members)) {
          awaiting.forEach(dnode -> second.add(upload(version, shard, false, dnode, members)));
        } else if (live > 0 && awaiting.size() == live) {
          first.add(upload(version, shard, false, awaiting.get(0), members));
        }
      }
    }
    return Stream.concat(first.stream(), second.stream()).limit(MAX_UPLOADS_LISTED).toList();
  }

  private static DeployUpload upload(
      Version version, int shard, boolean changes, String dnode, Members members) {
    String reason = Objects.toString(members.holding(dnode, version).outOfReach(), "");
    ShardId id = version.shardId(shard);
    return new DeployUpload(
        version.tablespace(),
        id.namesTableFile() ? null : shard,
        new UploadedFile(id, changes).name(),
        dnode,
        reason);
  }

  /**
   * Returns the live DNodes that should get the file. Every DNode of a version needs its table
   * files.
   */
  private static List<String> liveRecipients(Version version, int shard, Members members) {
    Placement placement = version.placement();
    Stream<String> recipients =
        version.shardId(shard).namesTableFile()
            ? placement.copies().keySet().stream()
                .flatMap(n -> placement.staying(n).stream())
                .distinct()
            : placement.staying(shard).stream();
    return recipients.filter(members.dnodes()::containsKey).toList();
  }

  private static List<String> awaiting(Version version, int shard, Members members) {
    return liveRecipients(version, shard, members).stream()
        .filter(dnode -> members.holding(dnode, version).awaited().contains(shard))
        .toList();
  }

  private static boolean isHeld(Version version, int shard, Members members) {
    if (version.shardId(shard).namesTableFile()) {
      // Reports list no table files, but a DNode reports a shard only once it has them all.
      return version.placement().copies().keySet().stream()
          .anyMatch(n -> isHeld(version, n, members));
    }
    return version.placement().staying(shard).stream()
        .anyMatch(dnode -> members.holds(dnode, version, shard));
  }

  void receive(Exchange exchange) {
    UploadedFile file =
        UploadedFile.named(
            TablespaceLayout.checkName(exchange.path("tablespace")),
            VersionNumbers.parse(exchange.path("version")),
            exchange.path("file"));
    ShardId shard = file.shard();
    long size = exchange.number("size", Long.MAX_VALUE);
    Piece piece =
        new Piece(file, size, exchange.number("offset", size), ByteBuffer.wrap(exchange.body()));
    String dnode = exchange.parameter("dnode");
    ClusterView view = cluster.view();
    Members members = view.members();
    // The relayed request carries the cluster secret, so it may be sent only to a member of the
    // cluster.
    if (dnode == null || !members.dnodes().containsKey(dnode)) {
      throw new SploutException(
          ErrorCode.UNAVAILABLE, "'dnode' is no live DNode. The deploy's status names one.");
    }
    Optional<Version> version =
        view.catalog().deploy(shard.version()).stream()
            .flatMap(deploy -> deploy.staged().stream())
            .filter(staged -> staged.tablespace().equals(shard.tablespace()))
            .filter(
                staged ->
                    staged.contents().shards().containsKey(shard.shard())
                        || staged.contents().tableFiles().containsKey(shard.shard()))
            .findAny();
    boolean held = version.filter(v -> isHeld(v, shard.shard(), members)).isPresent();
    List<String> standIns =
        version
            .filter(v -> !held && !file.changes())
            .map(v -> awaiting(v, shard.shard(), members))
            .orElse(List.of());
    List<Path> paths =
        "true".equals(exchange.parameter("direct"))
            ? List.of(new Path(dnode, null))
            : paths(dnode, standIns, members);
    String token =
        Credentials.tokenIn(exchange.request().getHeaders().get(HttpHeader.AUTHORIZATION));
    exchange.json(200, send(piece, held, token, paths));
  }

  /** Lists the ways to the DNode, and then those to the DNodes that could take its place. */
  private List<Path> paths(String dnode, List<String> standIns, Members members) {
    List<Path> paths = new ArrayList<>();
    for (String target : Stream.concat(Stream.of(dnode), standIns.stream()).distinct().toList()) {
      paths.add(new Path(target, null));
      members.qnodes().stream()
          .filter(qnode -> !cluster.url().endsWith("/" + qnode.name()))
          .forEach(qnode -> paths.add(new Path(target, qnode.name())));
    }
    Map<Path, Long> failed = failedAt.getAllPresent(paths);
    paths.sort(Comparator.comparingLong(path -> failed.getOrDefault(path, 0L)));
    return paths;
  }

  private Receipt send(Piece piece, boolean held, @Nullable String token, List<Path> paths) {
    long deadline = System.nanoTime() + LONGEST_SEARCH.toNanos();
    List<Path> tried = new ArrayList<>();
    for (Path path : paths) {
      String through = path.through();
      try {
        Receipt receipt =
            through == null
                ? relay.relay(path.dnode(), piece, held)
                : relay.relayThrough(through, token, path.dnode(), piece);
        failedAt.invalidate(path);
        return receipt;
      } catch (SploutException e) {
        if (through == null
            ? e.code() != ErrorCode.UNAVAILABLE
            : !QNODE_FAILURES.contains(e.code())) {
          throw e;
        }
        failedAt.put(path, System.currentTimeMillis());
        tried.add(path);
      }
      if (System.nanoTime() - deadline > 0) {
        break;
      }
    }
    throw new SploutException(
        ErrorCode.UNAVAILABLE,
        "The QNode at %s gets no answer %s. Check the network between them."
            .formatted(
                cluster.url(),
                tried.stream().map(DeployUploads::describe).collect(Collectors.joining(", or "))));
  }

  private static String describe(Path path) {
    return "from DNode "
        + path.dnode()
        + (path.through() == null ? "" : " through QNode " + path.through());
  }
}
