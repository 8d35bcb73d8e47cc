package io.splout.server.dnode;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.error.ErrorCode;
import io.splout.server.dnode.fetch.FetchThrottle;
import io.splout.server.http.Access;
import io.splout.server.http.Routes;
import io.splout.server.process.metrics.Metrics;
import io.splout.server.process.metrics.QueryMeter;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MeteredShardsTest {
  @Test
  void aCancelledQueryIsNoFailureAndHidesNone() {
    ShardReply real = new ShardReply.Failure(ErrorCode.SQL_ERROR, "no such table");
    List<ShardReply> replies = new ArrayList<>();

    MeteredShards shards =
        new MeteredShards(
            (request, onReply) -> {
              if (request.sql().equals("wrong")) {
                onReply.accept(real);
              }
              return () -> onReply.accept(ShardReply.Failure.CANCELLED);
            },
            new FetchThrottle(1, System::nanoTime),
            new QueryMeter(
                new Metrics("dnode", new Routes(), Access.CLUSTER), "t"::equals, List.of()),
            60_000);
    shards.query(request("wrong"), replies::add);
    shards.query(request("slow"), replies::add).cancel();

    assertThat(replies).containsExactly(real, ShardReply.Failure.CANCELLED);
    assertThat(shards.queries()).isEqualTo(2);
    assertThat(shards.failures()).isEqualTo(1);
    assertThat(shards.lastFailure()).extracting("message").isEqualTo("no such table");
  }

  private static ShardRequest request(String sql) {
    return new ShardRequest(
        new ShardId("t", 1, 0), sql, List.of(), ShardRequest.Encoding.ARRAYS, 1000);
  }
}
