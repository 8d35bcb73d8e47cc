package io.splout.server.auth;

import static io.splout.server.auth.Jwts.claims;
import static io.splout.server.auth.Jwts.sign;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests which tokens are accepted, and what they are taken to say. */
class CustomerTokensTest {
  private static final String VALID = claims("shop", "{'orders': {'id': 42}}");

  @TempDir Path folder;
  private Credentials users = users(Map.of("auth.jwt.secret", Jwts.SECRET));

  @Test
  void readsTablesAndValuesExactly() {
    String rows =
        "{'Orders': {'id': 9007199254740993, 'tag': ['007', true, 1.5, -9223372036854775808]},"
            + " 'none': {'id': []}, 'all': {}}";
    Instant end = Instant.parse("2100-01-01T00:00:00Z");
    assertThat(users.holderOf(sign(claims("shop", rows, end))).grant())
        .isEqualTo(
            new CustomerGrant(
                "shop",
                end,
                Map.of(
                    "Orders",
                    Map.of(
                        "id", List.of(9007199254740993L),
                        "tag", List.of("007", true, 1.5, Long.MIN_VALUE)),
                    "none",
                    Map.of("id", List.of()),
                    "all",
                    Map.of())));
    assertThat(users.withoutToken().mayQuery("shop")).isFalse();
  }

  @Test
  void refusesWrongSignatures() {
    assertRefused(Jwts.unsigned(VALID, "none") + ".", "not signed");
    assertRefused(Jwts.unsigned(VALID, "HS256") + ".", "not signed");
    assertRefused(Jwts.unsigned(VALID, "none") + ".AAAA", "not a signed JWT");
    assertRefused(Jwts.encode("null".getBytes(UTF_8)) + ".e30.AAAA", "not a signed JWT");
    assertRefused(sign(VALID, "HS256", new byte[32]), "does not match auth.jwt.secret");
    assertRefused(sign(VALID, "HS512", Jwts.SECRET.getBytes(UTF_8)), "It takes HS256.");
    String signature = sign(VALID).split("\\.", -1)[2];
    assertRefused(Jwts.unsigned(VALID.replace("42", "43"), "HS256") + "." + signature, "not match");
    assertThat(users.holderOf(sign(VALID) + "=")).isNull();
  }

  @Test
  void refusesMissingAndMalformedClaims() {
    for (String claim : List.of("exp", "tablespace", "rows")) {
      assertRefused(sign(VALID.replace(claim, "other")), "lacks the claim '" + claim);
    }
    assertRefused(sign(claims("shop", "null")), "lacks the claim 'rows'");
    assertRefused(sign("[]"), "JSON object");
    assertRefused(sign(VALID + "{}"), "not valid JSON");
    assertRefused(sign(with("'rows': {}")), "Duplicate field 'rows'");
    assertRefused(sign(with("'sub': {}")), "'sub' must be text");
    assertRefused(sign(with("'nbf': '1'")), "'nbf' must be a number");
    assertRefused(sign("{'exp': 1800000000000, 'tablespace': 'a', 'rows': {}}"), "milliseconds");
    assertRefused(sign("{'exp': 4e9, 'tablespace': ['a'], 'rows': {}}"), "one tablespace");
    String[][] cases = {
      {"[]", "must be an object"},
      {"{'t': null}", "{} for all its rows"},
      {"{'t': []}", "{} for all its rows"},
      {"{'t': {'c': null}}", "t.c must be a number, a text"},
      {"{'t': {'c': [1, null]}}", "t.c must be a number, a text"},
      {"{'t': {'c': [[1]]}}", "t.c must be a number, a text"},
      {"{'t': {'c': {'gt': 1}}}", "t.c must be a number, a text"},
      {"{'t': {'c': 9223372036854775808}}", "fits in 64 bits"},
      {"{'t': {'c': 1e999}}", "fits in 64 bits"},
      {"{'t': {'c': 'a\\u0000b'}}", "without NUL"},
      {"{'t': {'c': '\\ud800'}}", "valid Unicode"},
      {"{'t': {'c': 1, 'c': 2}}", "Duplicate field 'c'"},
      {"{'t': {'c': 1}, 't': {}}", "Duplicate field 't'"},
      {"{'t': {'c': 1}, 'T': {}}", "table 'T' twice"},
      {"{'t': {'c': 1, 'C': 2}}", "column 'C' twice"},
      {"{'t': {'': 1}}", "name is empty"},
      {"{'t': {'c': %s}}".formatted(Collections.nCopies(1001, 1)), "limit is 1000"},
      {"{'t': {'c': '%s'}}".formatted("x".repeat(45_000)), "limit is 60000"}
    };
    for (String[] bad : cases) {
      assertRefused(sign(claims("shop", bad[0])), bad[1]);
    }
  }

  @Test
  void checksTimesAtEachUse() {
    long now = Instant.now().getEpochSecond();
    assertRefused(sign(claims("shop", "{}", Instant.ofEpochSecond(now))), "expired at");
    assertRefused(sign(with("'nbf': " + (now + 600))), "not valid before");
    assertThat(users.holderOf(sign(with("'nbf': " + (now + 1))))).isNotNull();
    String brief = sign(claims("shop", "{}", Instant.now().plusSeconds(1)));
    assertThat(users.holderOf(brief)).isNotNull();
    await().until(() -> catchThrowable(() -> users.holderOf(brief)) != null);
    assertRefused(brief, "expired at");
  }

  @Test
  void remembersTenThousandTokens() {
    String rows = "{'orders': {'customer_id': %d}, 'customers': {'id': %<d}, 'products': {}}";
    List<String> tokens =
        IntStream.range(0, 10_000).mapToObj(i -> sign(claims("shop", rows.formatted(i)))).toList();
    List<Caller> first = tokens.stream().map(users::holderOf).toList();
    for (int i = 0; i < tokens.size(); i++) {
      assertThat(users.holderOf(tokens.get(i))).isSameAs(first.get(i));
    }
  }

  @Test
  void publicKeysVerifyOnlyTheirOwnAlgorithm() throws Exception {
    KeyPair rsa = keyPair("RSA", 2048);
    KeyPair ec = keyPair("EC", 256);
    KeyPair nextEc = keyPair("EC", 256);
    users = withKeyFile(pem(rsa.getPublic()));
    assertThat(users.holderOf(sign(VALID, rsa.getPrivate())).mayQuery("shop")).isTrue();
    assertRefused(sign(VALID, ec.getPrivate()), "It takes RS256.");
    assertRefused(sign(VALID, "HS256", pem(rsa.getPublic()).getBytes(UTF_8)), "It takes RS256.");
    assertRefused(sign(VALID, "HS256", rsa.getPublic().getEncoded()), "It takes RS256.");

    users = withKeyFile(pem(ec.getPublic()));
    assertRefused(sign(VALID, nextEc.getPrivate()), "does not match auth.jwt.public.key");
    assertRefused(Jwts.unsigned(VALID, "ES256") + "." + Jwts.encode(new byte[64]), "not match");
    users = withKeyFile(pem(ec.getPublic()) + pem(nextEc.getPublic()));
    // Two signatures of the same claims differ, yet they are one caller.
    assertThat(users.holderOf(sign(VALID, ec.getPrivate())).name())
        .isEqualTo(users.holderOf(sign(VALID, nextEc.getPrivate())).name());
  }

  @Test
  void refusesWeakAndWrongKeys() throws Exception {
    Map.of(
            pem(keyPair("RSA", 1024).getPublic()),
            "another kind or size",
            pem(keyPair("EC", 384).getPublic()),
            "another kind or size",
            pem(keyPair("Ed25519", 255).getPublic()),
            "neither RSA nor EC",
            pem(keyPair("EC", 256).getPrivate()).replace("PUBLIC", "PRIVATE"),
            "kind PRIVATE KEY",
            "ssh-rsa AAAA",
            "no PEM block")
        .forEach(
            (text, reason) ->
                assertThatThrownBy(() -> withKeyFile(text)).hasMessageContaining(reason));
    assertThatThrownBy(() -> users(Map.of("auth.jwt.public.key", folder + "/absent")))
        .hasMessageContaining("cannot be read");
    assertThatThrownBy(() -> users(Map.of("auth.jwt.secret", "x".repeat(31))))
        .hasMessageContaining("at least 32 characters");
    for (String other : List.of("auth.cluster.secret", "auth.read.tokens", "auth.admin.token")) {
      assertThatThrownBy(() -> users(Map.of("auth.jwt.secret", Jwts.SECRET, other, Jwts.SECRET)))
          .hasMessageContaining("must differ");
    }
  }

  @Test
  void serverWithoutKeysRefusesCustomersButIgnoresAProxysToken() {
    users = users(Map.of());
    assertRefused(sign(VALID), "no key to verify");
    assertThat(users.holderOf(sign("{'sub': 'ann'}"))).isNull();
    assertThat(users.holderOf("a..b")).isNull();
  }

  @Test
  void namesTellCallersApart() {
    users =
        users(
            Map.of(
                "auth.jwt.secret", Jwts.SECRET,
                "auth.admin.token", "boss",
                "auth.read.tokens", "a.b.c, some:shop"));
    assertThat(Stream.of("boss", "a.b.c", "some").map(token -> users.holderOf(token).name()))
        .containsExactly("admin", "read token 1", "read token 2");
    assertThat(nameOf("admin")).isEqualTo("customer:admin");
    assertThat(nameOf("a\\nb")).isEqualTo("customer:a%000Ab").isNotEqualTo(nameOf("a%000Ab"));
    assertThat(nameOf(Character.toString(0xE0001)))
        .isNotEqualTo(nameOf(Character.toString(0xE000) + "1"));
    String longName = "x".repeat(5000);
    assertThat(nameOf(longName + 1)).hasSizeLessThan(130).isNotEqualTo(nameOf(longName + 2));
    assertThat(users.holderOf(sign(VALID)).name())
        .matches("token:\\p{XDigit}{16}")
        .isNotEqualTo(users.holderOf(sign(VALID.replace("42", "43"))).name());
  }

  private String nameOf(String subject) {
    return users.holderOf(sign(with("'sub': '" + subject + "'"))).name();
  }

  private static String with(String claim) {
    return "{" + claim + ", " + VALID.substring(1);
  }

  private void assertRefused(String token, String reason) {
    assertThatThrownBy(() -> users.holderOf(token), reason)
        .isInstanceOfSatisfying(
            SploutException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNAUTHENTICATED))
        .hasMessageContaining(reason);
  }

  private Credentials withKeyFile(String text) throws Exception {
    Path file = Files.writeString(folder.resolve("key.pem"), text);
    return users(Map.of("auth.jwt.public.key", file.toString()));
  }

  private static Credentials users(Map<String, String> settings) {
    return Credentials.ofUsers(Settings.of(settings));
  }

  private static KeyPair keyPair(String algorithm, int bits) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(bits);
    return generator.generateKeyPair();
  }

  private static String pem(Key key) {
    return "-----BEGIN PUBLIC KEY-----\n"
        + Base64.getMimeEncoder().encodeToString(key.getEncoded())
        + "\n-----END PUBLIC KEY-----\n";
  }
}
