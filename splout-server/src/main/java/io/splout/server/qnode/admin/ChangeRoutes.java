package io.splout.server.qnode.admin;

import com.fasterxml.jackson.core.type.TypeReference;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.controller.Controller;
import io.splout.server.cluster.controller.MissingDNodes;
import io.splout.server.cluster.controller.Operations;
import io.splout.server.http.Access;
import io.splout.server.http.Endpoint;
import io.splout.server.http.Exchange;
import io.splout.server.http.Routes;
import io.splout.wire.Outcome;
import io.splout.wire.RollbackRequest;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The routes for changes that take effect at once: rollback, cancel, drop, drain and the cleaning
 * of old versions. As in Splout 0.3, a refused change is answered with HTTP status 200, and the
 * body says that it failed.
 */
public final class ChangeRoutes {
  @FunctionalInterface
  private interface Change {
    /** Makes the change, and returns a sentence that says what was done. */
    String apply(Exchange exchange) throws Exception;
  }

  private final Cluster cluster;
  private final Controller controller;

  private ChangeRoutes(Cluster cluster, Controller controller) {
    this.cluster = cluster;
    this.controller = controller;
  }

  public static void addTo(Routes routes, Cluster cluster, Controller controller) {
    ChangeRoutes self = new ChangeRoutes(cluster, controller);
    routes.addBlocking("POST", "/api/rollback", Access.ADMIN, answering(self::rollBack));
    routes.addBlocking(
        "POST", "/api/tablespace/{tablespace}/drop", Access.ADMIN, answering(self::drop));
    routes.addBlocking(
        "POST", "/api/dnode/{dnode}/drain", Access.ADMIN, answering(e -> self.drain(e, true)));
    routes.addBlocking(
        "POST", "/api/dnode/{dnode}/undrain", Access.ADMIN, answering(e -> self.drain(e, false)));
    for (String method : List.of("GET", "POST")) {
      routes.addBlocking(method, "/api/canceldeployment", Access.ADMIN, answering(self::cancel));
      routes.addBlocking(method, "/api/cleanoldversions", Access.ADMIN, answering(self::clean));
    }
  }

  private static Endpoint answering(Change change) {
    return exchange -> {
      try {
        exchange.json(200, Outcome.ok(change.apply(exchange)));
      } catch (SploutException e) {
        if (e.code() == ErrorCode.UNAVAILABLE) {
          throw e;
        }
        exchange.json(200, Outcome.error(e.getMessage()));
      }
    };
  }

  /**
   * Makes a change. If it is refused for lack of a DNode, it is tried again for as long as a DNode
   * may be about to rejoin.
   */
  private Catalog changeOnceRejoined(BiFunction<Catalog, Members, Catalog> change)
      throws Exception {
    long deadline = System.currentTimeMillis() + MissingDNodes.REJOIN_MILLIS;
    while (true) {
      ClusterView view = cluster.freshView();
      try {
        return cluster.change(catalog -> change.apply(catalog, view.members()));
      } catch (SploutException e) {
        long now = System.currentTimeMillis();
        if (e.code() != ErrorCode.CONFLICT
            || now > deadline
            || !new MissingDNodes(view.catalog(), view.members(), now).mayStillRejoin()) {
          throw e;
        }
        Thread.sleep(100);
      }
    }
  }

  private String rollBack(Exchange exchange) throws Exception {
    List<@Nullable RollbackRequest> body =
        Json.read(
            exchange.body(),
            new TypeReference<List<@Nullable RollbackRequest>>() {},
            "The rollback");
    List<RollbackRequest> requests =
        body.stream().filter(r -> r != null && r.tablespace() != null).toList();
    if (body.isEmpty()
        || requests.stream().map(RollbackRequest::tablespace).distinct().count() != body.size()) {
      throw SploutException.badInput(
          "A rollback needs a list such as [{\"tablespace\": \"shop\", \"version\": 7}], naming each tablespace once.");
    }
    Catalog after =
        changeOnceRejoined(
            (catalog, members) ->
                Operations.rollBack(catalog, requests, members, System.currentTimeMillis()));
    return requests.stream()
        .map(RollbackRequest::tablespace)
        .map(
            name ->
                "%s is now at version %d."
                    .formatted(
                        name, Objects.requireNonNull(after.tablespaces().get(name)).current()))
        .collect(Collectors.joining(" "));
  }

  private String cancel(Exchange exchange) throws Exception {
    long version = VersionNumbers.parse(exchange.parameter("version"));
    cluster.change(catalog -> Operations.cancel(catalog, version, System.currentTimeMillis()));
    return "Deploy " + version + " is cancelled, and changed nothing.";
  }

  private String drop(Exchange exchange) throws Exception {
    String tablespace = exchange.path("tablespace");
    cluster.change(catalog -> Operations.drop(catalog, tablespace, System.currentTimeMillis()));
    return tablespace + " is dropped.";
  }

  private String drain(Exchange exchange, boolean draining) throws Exception {
    String dnode = exchange.path("dnode");
    Catalog after =
        changeOnceRejoined((catalog, live) -> Operations.drain(catalog, dnode, draining, live));
    Members members = cluster.view().members();
    if (!draining) {
      return dnode + " takes shards again.";
    }
    long left =
        members.dnodes().keySet().stream().filter(n -> !after.draining().contains(n)).count();
    boolean tooFew =
        after.tablespaces().values().stream()
            .anyMatch(t -> t.currentVersion().replication() > left);
    return dnode
        + (members.dnodes().containsKey(dnode)
            ? " is draining. Stop it once 'splout status' shows it as drained."
            : " is not live, and is forgotten once its shards are held elsewhere. An empty DNode that joins under its name takes shards.")
        + (tooFew
            ? " With %d DNode(s) left, some shards will have fewer copies than asked for."
                .formatted(left)
            : "");
  }

  private String clean(Exchange exchange) throws Exception {
    Members members = cluster.view().members();
    Catalog after = cluster.change(catalog -> controller.dropOldVersions(catalog, members));
    return "%d version(s) are kept. Those past qnode.versions.per.tablespace go by themselves once no QNode uses them."
        .formatted(after.tablespaces().values().stream().mapToInt(t -> t.versions().size()).sum());
  }
}
