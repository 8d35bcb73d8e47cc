package io.splout.server.qnode.splout03;

import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.server.http.Access;
import io.splout.server.http.Exchange;
import io.splout.server.http.Routes;
import io.splout.server.qnode.http.HttpQueries;
import io.splout.server.qnode.http.QueryReader;
import io.splout.server.qnode.http.QueryRequest;
import io.splout.server.qnode.query.QueryResult;
import io.splout.server.qnode.query.QueryService;
import io.splout.server.rpc.ShardRequest.Encoding;
import io.splout.server.sql.bind.Dialect;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves {@code /api/query}, which answers in the four-field JSON envelope of Splout 0.3. */
public final class Splout03QueryRoutes {
  /** The envelope of a failure. The 0.3 client fails on any field but these four. */
  private record FailureEnvelope(
      @Nullable Object result, @Nullable Integer shard, @Nullable Long millis, String error) {
    FailureEnvelope(String error) {
      this(null, null, null, error);
    }
  }

  private Splout03QueryRoutes() {}

  public static void addTo(Routes routes, QueryService service) {
    for (String method : List.of("GET", "POST")) {
      routes.add(
          method,
          "/api/query/{tablespace}",
          Access.QUERY,
          exchange -> query(exchange, service),
          (exchange, refusal) -> refuse(exchange, null, refusal));
    }
  }

  private static void query(Exchange exchange, QueryService service) {
    Jsonp jsonp;
    try {
      jsonp = Jsonp.askedBy(exchange);
    } catch (SploutException refusal) {
      exchange.json(400, new FailureEnvelope(refusal.getMessage()));
      return;
    }
    QueryRequest query;
    try {
      query = QueryReader.read(exchange, Encoding.OBJECTS);
    } catch (SploutException refusal) {
      refuse(exchange, jsonp, refusal);
      return;
    }
    HttpQueries.run(
        exchange, service, query, Dialect.SPLOUT_0_3, result -> answer(exchange, jsonp, result));
  }

  private static void refuse(Exchange exchange, @Nullable Jsonp jsonp, SploutException refusal) {
    answer(exchange, jsonp, new QueryResult.Failed(refusal.code(), refusal.getMessage()));
  }

  private static void answer(Exchange exchange, @Nullable Jsonp jsonp, QueryResult result) {
    if (result instanceof QueryResult.Answer answer) {
      Integer shard = answer.shards().size() == 1 ? answer.shards().get(0) : null;
      String after = ",\"shard\":" + shard + ",\"millis\":" + answer.millis() + ",\"error\":null}";
      ByteBuffer json = HttpQueries.enclose("{\"result\":", answer.rows(), after);
      HttpQueries.addVersionHeader(exchange, answer);
      send(exchange, jsonp, 200, json);
    } else if (result instanceof QueryResult.Failed failed) {
      // The 0.3 client expects a failed query to have the status 200.
      int status =
          switch (failed.code()) {
            case UNAUTHENTICATED, FORBIDDEN, REQUEST_TOO_LARGE, RATE_LIMITED, OVERLOADED ->
                failed.code().httpStatus();
            default -> 200;
          };
      send(
          exchange,
          jsonp,
          status,
          ByteBuffer.wrap(Json.write(new FailureEnvelope(failed.message()))));
    }
  }

  private static void send(Exchange exchange, @Nullable Jsonp jsonp, int status, ByteBuffer json) {
    if (jsonp == null) {
      exchange.jsonBytes(status, json);
    } else {
      jsonp.send(exchange, status, json);
    }
  }
}
