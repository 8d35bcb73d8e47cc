package io.splout.server.qnode.admin;

import com.fasterxml.jackson.core.type.TypeReference;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Deploy;
import io.splout.server.cluster.controller.MissingDNodes;
import io.splout.server.cluster.controller.Operations;
import io.splout.server.cluster.controller.Operations.Candidate;
import io.splout.server.http.Access;
import io.splout.server.http.Exchange;
import io.splout.server.http.Routes;
import io.splout.wire.DeployRequest;
import io.splout.wire.DeployStarted;
import io.splout.wire.DeployUpload;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The routes that start a deploy, report its progress, and receive the shards that its client
 * uploads.
 */
public final class DeployRoutes {
  /** A request may be large enough for the manifest and partition map of the largest tablespace. */
  private static final int MAX_REQUEST_BYTES = 32 << 20;

  private final Cluster cluster;
  private final Predicate<Exchange> isStrictClient;

  private DeployRoutes(Cluster cluster, Predicate<Exchange> isStrictClient) {
    this.cluster = cluster;
    this.isStrictClient = isStrictClient;
  }

  /**
   * Adds the routes.
   *
   * @param isStrictClient tells whether a caller would fail on the {@code qnode} field of the
   *     answer to a deploy, which is then left out
   */
  public static void addTo(
      Routes routes, Cluster cluster, UploadRelay relay, Predicate<Exchange> isStrictClient) {
    DeployRoutes deploys = new DeployRoutes(cluster, isStrictClient);
    routes.addBlocking("POST", "/api/deploy", Access.ADMIN, MAX_REQUEST_BYTES, deploys::start);
    routes.addBlocking("GET", "/api/deploy/{version}", Access.ADMIN, deploys::status);
    routes.addBlocking(
        "POST",
        "/api/deploy/{version}/upload/{tablespace}/{file}",
        Access.ADMIN,
        DeployUpload.MAX_PIECE_BYTES,
        new DeployUploads(cluster, relay)::receive);
  }

  private void start(Exchange exchange) throws Exception {
    ClusterView view = cluster.freshView();
    List<Candidate> candidates =
        DeployValidator.candidates(
            Json.read(
                exchange.body(),
                new TypeReference<List<@Nullable DeployRequest>>() {},
                "The deploy"),
            view.dnodeNames());
    if (view.members().dnodes().isEmpty()
        && !new MissingDNodes(view.catalog(), view.members(), System.currentTimeMillis())
            .mayStillRejoin()) {
      throw new SploutException(
          ErrorCode.UNAVAILABLE, "No DNode is running. Start one with 'splout dnode'.");
    }
    Catalog catalog =
        cluster.change(
            c -> Operations.deploy(c, candidates, cluster.url(), System.currentTimeMillis()));
    Deploy.Origin origin = catalog.deploy(catalog.lastVersion()).orElseThrow().origin();
    exchange.json(
        200,
        new DeployStarted(
            catalog.lastVersion(),
            Splout03Times.text(origin.at()),
            origin.sources(),
            origin.tablespaces(),
            isStrictClient.test(exchange) ? null : origin.qnode(),
            null));
  }

  private void status(Exchange exchange) throws Exception {
    long version = VersionNumbers.parse(exchange.path("version"));
    if (version > cluster.view().catalog().lastVersion()) {
      // Another QNode may have started this deploy a moment ago. A change that changes nothing
      // brings this QNode's view up to date.
      cluster.change(UnaryOperator.identity());
    }
    ClusterView view = cluster.viewFor(exchange);
    Deploy deploy =
        view.catalog()
            .deploy(version)
            .orElseThrow(
                () ->
                    new SploutException(
                        ErrorCode.NOT_FOUND, "No recent deploy has the version " + version + "."));
    exchange.json(200, DeployProgress.of(deploy, view.members()));
  }
}
