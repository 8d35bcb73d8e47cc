package io.splout.server.qnode.admin;

import io.splout.json.Json;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.controller.Recovery;
import io.splout.server.http.Access;
import io.splout.server.http.Exchange;
import io.splout.server.http.Routes;
import io.splout.wire.Outcome;
import io.splout.wire.RecoveryPlan;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The routes of {@code splout recover}. One shows what DNodes hold of earlier clusters, and the
 * other serves the versions that the operator then names.
 */
public record RecoveryRoutes(Cluster cluster, InventorySource inventories) {
  public void addTo(Routes routes) {
    routes.addBlocking("GET", "/api/recovery", Access.ADMIN, e -> e.json(200, survey().plan()));
    routes.addBlocking("POST", "/api/recovery", Access.ADMIN, this::recover);
  }

  private RecoverySurvey survey() throws Exception {
    return new RecoverySurvey(cluster.freshView(), inventories);
  }

  private void recover(Exchange exchange) throws Exception {
    RecoveryPlan.Request request =
        Json.read(exchange.body(), RecoveryPlan.Request.class, "The recovery");
    Map<String, Tablespace> tablespaces = new TreeMap<>(survey().rebuild(request));
    cluster.change(catalog -> Recovery.restore(catalog, tablespaces));
    exchange.json(
        200,
        Outcome.ok(
            tablespaces.entrySet().stream()
                .map(e -> "%s is now at version %d.".formatted(e.getKey(), e.getValue().current()))
                .collect(Collectors.joining(" "))));
  }
}
