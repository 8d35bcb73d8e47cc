package io.splout.dist.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.dist.Shell;
import io.splout.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** A server under load from wrk. Its JSON answers hold a list of objects in {@code rowsField}. */
record HttpContender(
    String name, Shell shell, String url, Function<Query, String> path, String rowsField)
    implements Contender {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** What every script for wrk has: it numbers the threads, and counts the failures. */
  private static final String COUNTING =
      """
      local threads = {}
      failures = 0
      function setup(thread)
        table.insert(threads, thread)
        thread:set("number", #threads)
      end
      function response(status, headers, body)
        local _, last = body:find('"error":', 1, true)
        if status ~= 200 or (last and not body:find("^ ?null", last + 1)) then
          failures = failures + 1
        end
      end
      function done(summary)
        local wrong, e = 0, summary.errors
        for _, thread in ipairs(threads) do wrong = wrong + thread:get("failures") end
        print(string.format("RESULT %d %d %d", summary.requests - wrong, summary.duration,
          wrong + e.connect + e.read + e.write + e.timeout))
      end
      """;

  private static final String RANDOM_KEYS =
      """
      local parts, keys = {}, 0
      function init(arguments)
        math.randomseed(tonumber(arguments[3]) + number)
        keys = tonumber(arguments[2])
        for part in (wrk.format("GET", arguments[1]) .. "_KEY_"):gmatch("(.-)_KEY_") do
          table.insert(parts, part)
        end
      end
      function request()
        return table.concat(parts, tostring(math.random(0, keys - 1)))
      end
      """;

  static JsonNode get(String url) throws Exception {
    return get(HttpRequest.newBuilder(URI.create(url)));
  }

  static JsonNode get(String url, String token) throws Exception {
    return get(HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + token));
  }

  private static JsonNode get(HttpRequest.Builder request) throws Exception {
    HttpResponse<String> response =
        CLIENT.send(
            request.timeout(Duration.ofSeconds(30)).build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200 || Json.MAPPER.readTree(response.body()).hasNonNull("error")) {
      throw new IOException(
          response.uri() + " answered " + response.statusCode() + ": " + response.body());
    }
    return Json.MAPPER.readTree(response.body());
  }

  /** Waits until a peer that was just started answers. */
  HttpContender awaited(Shell.Running server) {
    await()
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptions()
        .until(() -> !server.process().isAlive() || !answer(Query.COUPON, 0).isEmpty());
    assertThat(server.process().isAlive()).as("%s runs: %s", name, server.err()).isTrue();
    return this;
  }

  @Override
  public List<String> answer(Query query, int key) throws Exception {
    List<String> rows = new ArrayList<>();
    for (JsonNode row : get(url + path.apply(query).replace(Query.KEY, "" + key)).get(rowsField)) {
      StringJoiner line = new StringJoiner("\t");
      row.forEach(value -> line.add(value.asText()));
      rows.add(line.toString());
    }
    return rows;
  }

  @Override
  public Load load(Query query, int keys, int seconds) throws Exception {
    // New keys in each round, or a short round would find its pages in a cache.
    String seed = "" + ThreadLocalRandom.current().nextInt(1 << 30);
    return load(RANDOM_KEYS, seconds, path.apply(query), "" + keys, seed);
  }

  /** Runs wrk with a script in Lua that defines {@code init} and {@code request}. */
  Load load(String requests, int seconds, String... arguments) throws Exception {
    Path script =
        Files.writeString(Files.createTempFile("splout-benchmark", ".lua"), COUNTING + requests);
    try {
      List<String> words = new ArrayList<>();
      words.addAll(List.of("-t" + Workbench.LOAD_THREADS, "-c" + Workbench.CONNECTIONS));
      words.addAll(List.of("-d" + seconds, "--timeout", "10", "-s", script.toString(), url, "--"));
      words.addAll(List.of(arguments));
      String out = shell.run("wrk", words.toArray(String[]::new)).succeeded();
      assertThat(out).contains("RESULT");
      String[] result = out.substring(out.indexOf("RESULT")).strip().split(" ");
      return new Load(
          Long.parseLong(result[1]) * 1e6 / Long.parseLong(result[2]), Long.parseLong(result[3]));
    } finally {
      Files.delete(script);
    }
  }
}
