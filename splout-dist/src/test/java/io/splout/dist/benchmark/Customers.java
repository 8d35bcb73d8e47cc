package io.splout.dist.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.dist.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The coupon join for many customers who each have a token, against the same with one token. */
record Customers(Workbench bench, Data data, Benchmark.Length length, Report report) {
  private static final int MAX_CUSTOMERS = 10_000;
  private static final int CHECKED_CUSTOMERS = 20;
  private static final String READ_TOKEN = "the-benchmark-reads-with-this";
  private static final String SECRET = "the benchmark signs its tokens with this secret";

  /** Each request is a random line of a file, which has a path and a token on each line. */
  private static final String RANDOM_LINES =
      """
      local requests = {}
      function init(arguments)
        math.randomseed(number)
        for line in io.lines(arguments[1]) do
          local path, token = line:match("(%S+) (%S+)")
          table.insert(requests, wrk.format("GET", path, {Authorization = "Bearer " .. token}))
        end
      end
      function request()
        return requests[math.random(#requests)]
      end
      """;

  void measure(Builds builds) throws Exception {
    builds.generate(Data.COUPONS);
    int customers = Math.min(MAX_CUSTOMERS, data.keys(Query.COUPON));
    Shell shell = bench.shell("customers");
    shell.export("SPLOUT_AUTH_JWT_SECRET", SECRET);
    Nodes serve = Nodes.secured(shell, List.of(READ_TOKEN));
    serve.start();
    serve.deploy(builds.folder(Data.COUPONS));

    List<String> asReader = new ArrayList<>();
    List<String> asCustomers = new ArrayList<>();
    for (int i = 0; i < customers; i++) {
      int client = i * (data.keys(Query.COUPON) / customers);
      String path =
          "/api/sql/%s?sql=%s"
              .formatted(Data.COUPONS, Query.COUPON.urlEncoded().replace(Query.KEY, "" + client));
      String token = tokenOf(client);
      asReader.add(path + " " + READ_TOKEN);
      asCustomers.add(path + " " + token);
      if (i % (customers / CHECKED_CUSTOMERS) == 0) {
        List<String> products = new ArrayList<>();
        HttpContender.get(shell.qnodeUrl() + path, token)
            .get("rows")
            .forEach(row -> products.add(row.get(0).asText()));
        data.check("A customer", Query.COUPON, client, products);
      }
    }
    Path readerFile = Files.write(bench.path("reader-requests"), asReader);
    Path customersFile = Files.write(bench.path("customer-requests"), asCustomers);

    rate(serve, readerFile, length.warmUp());
    rate(serve, customersFile, length.warmUp());
    Report.Rounds readerRates = new Report.Rounds();
    Report.Rounds customerRates = new Report.Rounds();
    for (int round = 0; round < length.rounds(); round++) {
      readerRates.add(rate(serve, readerFile, length.seconds()));
      customerRates.add(rate(serve, customersFile, length.seconds()));
    }
    serve.stop();
    report.ratio(
        "Coupon join with %,d customers' tokens, `serve`, HTTP".formatted(customers),
        "%,.0f/s",
        customerRates.median(),
        "one read token",
        readerRates.median(),
        true,
        0.8);
  }

  private double rate(Nodes serve, Path requests, int seconds) throws Exception {
    Contender.Load load = serve.http().load(RANDOM_LINES, seconds, requests.toString());
    report.failed(requests.getFileName().toString(), load.failures());
    Workbench.progress("Coupon join, %s: %,.0f/s", requests.getFileName(), load.perSecond());
    return load.perSecond();
  }

  /** Signs a token as an application's backend would, with none of Splout's code. */
  private static String tokenOf(int client) throws GeneralSecurityException {
    String claims =
        """
        {"sub":"customer-%d","exp":%d,"tablespace":"%s","rows":\
        {"retail_top_categories":{"client_id":%1$d},"promotional_products":{}}}"""
            .formatted(
                client, Instant.now().plus(Duration.ofHours(6)).getEpochSecond(), Data.COUPONS);
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String signed =
        base64.encodeToString("{\"alg\":\"HS256\",\"typ\":\"JWT\"}".getBytes(UTF_8))
            + "."
            + base64.encodeToString(claims.getBytes(UTF_8));
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
    return signed + "." + base64.encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
  }
}
