package io.splout.server.qnode.http;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.splout.server.http.Access;
import io.splout.server.http.Exchange;
import io.splout.server.http.Routes;
import io.splout.server.qnode.query.QueryResult;
import io.splout.server.qnode.query.QueryService;
import io.splout.server.rpc.ShardRequest.Encoding;
import io.splout.server.sql.bind.Dialect;
import java.nio.ByteBuffer;
import java.util.List;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.PreEncodedHttpField;

/**
 * Serves {@code /api/sql}. The rows arrive already encoded, and are sent on without being parsed.
 */
public final class QueryRoutes {
  private static final HttpField VARY = new PreEncodedHttpField(HttpHeader.VARY, "Accept");

  private QueryRoutes() {}

  public static void addTo(Routes routes, QueryService service) {
    for (String method : List.of("GET", "POST")) {
      routes.add(
          method, "/api/sql/{tablespace}", Access.QUERY, exchange -> query(exchange, service));
    }
  }

  private static void query(Exchange exchange, QueryService service) {
    exchange.response().getHeaders().add(VARY);
    boolean csv = AcceptHeader.prefersCsv(exchange.request().getHeaders());
    QueryRequest query = QueryReader.read(exchange, csv ? Encoding.CSV : Encoding.ARRAYS);
    HttpQueries.run(
        exchange, service, query, Dialect.SQLITE, result -> answer(exchange, csv, result));
  }

  private static void answer(Exchange exchange, boolean csv, QueryResult result) {
    if (result instanceof QueryResult.Answer answer) {
      HttpQueries.addVersionHeader(exchange, answer);
      if (csv) {
        exchange.csvBytes(answer.rows());
      } else {
        exchange.jsonBytes(200, json(answer));
      }
    } else if (result instanceof QueryResult.Failed failed) {
      exchange.error(failed.code(), failed.message());
    }
  }

  private static ByteBuffer json(QueryResult.Answer answer) {
    StringBuilder before = new StringBuilder(128).append("{\"columns\":");
    appendStrings(before, answer.columns());
    before.append(",\"types\":[");
    for (int i = 0; i < answer.types().size(); i++) {
      before.append(i == 0 ? "\"" : ",\"").append(answer.types().get(i).wireName()).append('"');
    }
    before.append("],\"rows\":");
    List<Integer> asked = answer.shards();
    String shards =
        asked.size() == 1 ? "[" + asked.get(0) + "]" : asked.toString().replace(" ", "");
    String after =
        ",\"version\":"
            + answer.version()
            + ",\"shards\":"
            + shards
            + ",\"route\":\""
            + answer.via().wireName()
            + "\",\"millis\":"
            + answer.millis()
            + "}";
    return HttpQueries.enclose(before.toString(), answer.rows(), after);
  }

  private static void appendStrings(StringBuilder json, List<String> strings) {
    json.append('[');
    for (int i = 0; i < strings.size(); i++) {
      json.append(i == 0 ? "\"" : ",\"");
      JsonStringEncoder.getInstance().quoteAsString(strings.get(i), json);
      json.append('"');
    }
    json.append(']');
  }
}
