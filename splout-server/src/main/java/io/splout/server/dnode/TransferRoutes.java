package io.splout.server.dnode;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.dnode.fetch.PeerClient;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.http.Access;
import io.splout.server.http.Exchange;
import io.splout.server.http.FileSender;
import io.splout.server.http.Routes;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.UploadedFile;
import io.splout.wire.DeployUpload;
import java.io.IOException;

/**
 * The HTTP routes that move shard files. One sends a file to another DNode, and the other receives
 * the pieces that a deploying client uploads through a QNode.
 */
record TransferRoutes(ServedShards servedShards, FetchScheduler fetches, FileSender files) {
  void addTo(Routes routes) {
    routes.addBlocking("GET", PeerClient.ROUTE, Access.CLUSTER, this::send);
    routes.addBlocking(
        "POST",
        "/uploads/{tablespace}/{version}/{file}",
        Access.CLUSTER,
        DeployUpload.MAX_PIECE_BYTES,
        this::receive);
  }

  private void send(Exchange exchange) throws IOException {
    ShardId id = shardOf(exchange);
    StoredShard shard = servedShards.get(id);
    if (shard == null || !shard.clusterId().equals(exchange.path("cluster"))) {
      throw new SploutException(ErrorCode.NOT_FOUND, "This DNode does not hold " + id + ".");
    }
    exchange.response().getHeaders().put(PeerClient.CHECKSUM_HEADER, shard.sha256());
    files.send(exchange, shard.file());
  }

  private void receive(Exchange exchange) throws IOException {
    long size = exchange.number("size", Long.MAX_VALUE);
    exchange.json(
        200,
        fetches.receive(
            UploadedFile.named(
                exchange.path("tablespace"),
                exchange.number("version", Long.MAX_VALUE),
                exchange.path("file")),
            "true".equals(exchange.parameter("heldByPeer")),
            size,
            exchange.number("offset", size),
            exchange.body()));
  }

  private static ShardId shardOf(Exchange exchange) {
    return ShardId.ofFile(
        exchange.path("tablespace"),
        exchange.number("version", Long.MAX_VALUE),
        exchange.path("file"));
  }
}
