package io.splout.hadoop.command;

import static io.splout.hadoop.command.IcebergTables.KV;
import static io.splout.hadoop.command.IcebergTables.append;
import static io.splout.hadoop.command.IcebergTables.create;
import static io.splout.hadoop.command.IcebergTables.row;
import static io.splout.hadoop.command.IcebergTables.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.LakeSpec;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.iceberg.IcebergInput;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** ICEBERG inputs from a REST catalog, which is a small server that follows the protocol. */
class IcebergRestTest {
  private static final String TOKEN = "a-token-for-orders";

  @TempDir private File root;
  private HttpServer catalog;

  @BeforeEach
  void start() throws IOException {
    append(create(root, KV, 2), FileFormat.PARQUET, List.of(row(KV, 1, "a")));
    catalog = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    catalog.createContext("/", this::answer);
    catalog.start();
  }

  @AfterEach
  void stop() {
    catalog.stop(0);
  }

  private void answer(HttpExchange call) throws IOException {
    String target = call.getRequestURI().toString();
    String shown = call.getRequestHeaders().getFirst("Authorization");
    String body = new String(call.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
    if (target.equals("/v1/oauth/tokens") && body.contains("client_secret=sesame")) {
      send(call, 200, "{\"access_token\":\"%s\",\"token_type\":\"bearer\"}".formatted(TOKEN));
    } else if (!("Bearer " + TOKEN).equals(shown)) {
      fail(call, 401, "NotAuthorizedException", "Unknown: " + shown + body);
    } else if (target.equals("/v1/config?warehouse=shop")) {
      send(call, 200, "{\"defaults\":{},\"overrides\":{\"prefix\":\"shop\"}}");
    } else if (target.startsWith("/v1/shop/namespaces/sales/tables/orders?")) {
      File file = new File(root, "metadata/v2.metadata.json");
      send(
          call,
          200,
          "{\"metadata-location\":\"%s\",\"metadata\":%s}"
              .formatted(file, Files.readString(file.toPath())));
    } else {
      fail(call, 404, "NoSuchTableException", "No such table");
    }
  }

  private static void fail(HttpExchange call, int status, String type, String message)
      throws IOException {
    send(
        call,
        status,
        "{\"error\":{\"code\":%d,\"type\":\"%s\",\"message\":\"%s\"}}"
            .formatted(status, type, message));
  }

  private static void send(HttpExchange call, int status, String json) throws IOException {
    try (call) {
      byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
      call.sendResponseHeaders(status, bytes.length);
      call.getResponseBody().write(bytes);
    }
  }

  private RowSource open(String table, Map<String, String> more, Map<String, String> environment)
      throws IOException {
    Map<String, String> properties = new HashMap<>(more);
    properties.put("warehouse", "shop");
    String uri = "http://127.0.0.1:" + catalog.getAddress().getPort();
    return IcebergInput.open(
        InputSpec.lake(InputType.ICEBERG, new LakeSpec(null, uri, table, properties)),
        LakeBench.HADOOP,
        environment::get);
  }

  @Test
  void secretsComeFromTheEnvironmentAndStayOnTheClient() throws Exception {
    List<RowSource> sources =
        List.of(
            open("sales.orders", Map.of(), Map.of("SPLOUT_ICEBERG_TOKEN", TOKEN)),
            open("sales.orders", Map.of(), Map.of("SPLOUT_ICEBERG_CREDENTIAL", "splout:sesame")),
            open("sales.orders", Map.of("token", "env:MINE"), Map.of("MINE", TOKEN)));
    catalog.stop(0);

    for (RowSource source : sources) {
      assertThat(rows(source, Long.MAX_VALUE)).containsExactly("1|a");
      assertThat(List.of(source.readerFactory(), source.splits(9), source.snapshot()).toString())
          .doesNotContain(TOKEN, "sesame");
    }
  }

  @Test
  void refusalsNameTheRemedyAndNoSecret() {
    assertThatThrownBy(
            () -> open("sales.orders", Map.of(), Map.of("SPLOUT_ICEBERG_TOKEN", "stale")))
        .hasMessageContainingAll("denies access", "Bearer ***", "SPLOUT_ICEBERG_TOKEN")
        .hasNoCause();
    assertThatThrownBy(
            () -> open("sales.orders", Map.of(), Map.of("SPLOUT_ICEBERG_CREDENTIAL", "me:barley")))
        .hasMessageContaining("The catalog at")
        .hasMessageNotContaining("barley");
    assertThatThrownBy(() -> open("sales.orders", Map.of("token", TOKEN), Map.of()))
        .hasMessageContaining("'token' is a secret")
        .hasMessageNotContaining(TOKEN);
    assertThatThrownBy(() -> open("sales.orders", Map.of("token", "env:MINE"), Map.of()))
        .hasMessageContaining("from MINE");
    assertThatThrownBy(() -> open("sales.returns", Map.of(), Map.of("SPLOUT_ICEBERG_TOKEN", TOKEN)))
        .hasMessageContaining("no table 'sales.returns'");
  }
}
