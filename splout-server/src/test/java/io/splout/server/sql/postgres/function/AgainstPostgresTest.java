package io.splout.server.sql.postgres.function;

import static io.splout.server.sql.postgres.function.Comparison.literal;
import static io.splout.server.sql.postgres.value.PgColumn.ANY_SCALE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.server.sql.postgres.value.BinaryFormat;
import io.splout.server.sql.postgres.value.Casts;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgJson;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.TextFormat;
import io.splout.testing.RealPostgres;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the functions, casts and formats to what a real PostgreSQL server answers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AgainstPostgresTest {
  private static final long SEED = 19;
  private static final int CALLS_PER_ZONE = 25;

  /** PostgreSQL lacks the first, and the second has no one answer. */
  private static final Set<String> NOT_COMPARED = Set.of("round[FLOAT8, INT4]", "random[]");

  private RealPostgres server;
  private Connection postgres;
  private Templates sqlite;
  private Comparison comparison;

  @BeforeAll
  void start() throws Exception {
    server = RealPostgres.start();
    postgres = server.connect();
    sqlite = new Templates();
  }

  @BeforeEach
  void startComparing() throws SQLException {
    comparison = new Comparison(postgres);
    comparison.setZone("Europe/Madrid");
  }

  @AfterAll
  void stop() throws Exception {
    sqlite.close();
    postgres.close();
    server.close();
  }

  @Test
  void everySignatureAnswersAsPostgresDoes() throws SQLException {
    Random random = new Random(Long.getLong("seed", SEED));
    List<Signature> signatures =
        Signatures.load("functions.txt")
            .filter(one -> !NOT_COMPARED.contains(one.name() + one.parameters()))
            .toList();
    Set<Signature> unanswered = new HashSet<>(signatures);
    for (String zone : Samples.ZONES) {
      comparison.setZone(zone);
      for (Signature signature : signatures) {
        Set<List<@Nullable String>> calls = new LinkedHashSet<>();
        for (int i = 0; i < Integer.getInteger("calls", CALLS_PER_ZONE); i++) {
          calls.add(arguments(signature, random));
        }
        for (List<@Nullable String> arguments : calls) {
          if (compare(signature, arguments)) {
            unanswered.remove(signature);
          }
        }
      }
    }
    assertNoFaults();
    assertThat(unanswered).extracting(one -> one.name() + one.parameters()).isEmpty();
  }

  private static List<@Nullable String> arguments(Signature signature, Random random) {
    List<@Nullable String> arguments = new ArrayList<>();
    for (int i = 0; i < signature.parameters().size(); i++) {
      List<String> samples = Samples.of(signature, i);
      arguments.add(random.nextInt(30) == 0 ? null : samples.get(random.nextInt(samples.size())));
    }
    return arguments;
  }

  private boolean compare(Signature signature, List<@Nullable String> arguments)
      throws SQLException {
    PgType result = signature.result();
    return comparison.check(
        call(signature, arguments),
        isRounded(result),
        () -> {
          List<@Nullable Object> values = new ArrayList<>();
          for (int i = 0; i < arguments.size(); i++) {
            String text = arguments.get(i);
            values.add(text == null ? null : read(signature.parameters().get(i), text));
          }
          Object value = sqlite.run(signature, values, comparison.zone());
          if (value == null) {
            return isSet(signature) ? "{}" : null;
          }
          return write(result, value);
        });
  }

  private static boolean isSet(Signature signature) {
    return signature.name().matches("\\*\\w+");
  }

  private static String call(Signature signature, List<@Nullable String> arguments) {
    List<String> literals =
        IntStream.range(0, arguments.size())
            .mapToObj(i -> literal(arguments.get(i), signature.parameters().get(i)))
            .toList();
    String name = signature.name();
    if (isSet(signature)) {
      return "ARRAY(SELECT %s(%s))".formatted(name.substring(1), String.join(", ", literals));
    }
    if (name.matches("\\w+")) {
      return "pg_catalog.%s(%s)".formatted(name, String.join(", ", literals));
    }
    return (literals.size() == 1 ? "" : literals.get(0))
        + " "
        + name
        + " "
        + literals.get(literals.size() - 1);
  }

  @Test
  void everySignatureHasThePostgresResultType() throws SQLException {
    for (Signature signature : Signatures.load("functions.txt").toList()) {
      if (!NOT_COMPARED.contains(signature.name() + signature.parameters())) {
        String call = call(signature, Collections.nCopies(signature.parameters().size(), null));
        comparison.check("pg_typeof(" + call + ")", false, signature.result()::sqlName);
      }
    }
    assertNoFaults();
  }

  @Test
  void castsAgree() throws SQLException {
    int answered = 0;
    for (PgType from : PgType.values()) {
      for (PgType to : PgType.values()) {
        if (Samples.of(from).isEmpty() || Samples.of(to).isEmpty() || from.isVector()) {
          continue;
        }
        String cast = "::pg_catalog.\"" + to.typeName() + "\"";
        assertThat(Casts.exists(from, to))
            .as("%s to %s", from, to)
            .isEqualTo(isValid(literal(null, from) + cast));
        for (String text : Casts.exists(from, to) ? Samples.of(from) : List.<String>of()) {
          int scale =
              from == PgType.NUMERIC ? Math.max(0, new BigDecimal(text).scale()) : ANY_SCALE;
          Comparison.Answer ours =
              () -> write(to, Casts.cast(read(from, text), from, scale, to, comparison.zone()));
          // A numeric that is cast from text or JSON does not keep the zeros at its end.
          answered +=
              comparison.check(
                      literal(text, from) + cast,
                      to == PgType.NUMERIC || to == PgType.NUMERIC_ARRAY,
                      ours)
                  ? 1
                  : 0;
        }
      }
    }
    assertNoFaults();
    assertThat(answered).isGreaterThan(1500);
  }

  private boolean isValid(String expression) {
    try {
      comparison.ask(expression);
      return true;
    } catch (SQLException error) {
      return false;
    }
  }

  @Test
  void binaryFormatsAndJsonAgree() throws SQLException {
    for (PgType type : PgType.values()) {
      String send = comparison.ask("typsend FROM pg_type WHERE oid = " + type.oid());
      for (String text : Samples.of(type)) {
        int scale = type == PgType.NUMERIC ? Math.max(0, new BigDecimal(text).scale()) : ANY_SCALE;
        String hex = "encode(%s(%s), 'hex')".formatted(send, literal(text, type));
        if (comparison.check(
            hex,
            false,
            () -> HexFormat.of().formatHex(BinaryFormat.write(type, scale, read(type, text))))) {
          ByteBuffer sent = ByteBuffer.wrap(HexFormat.of().parseHex(comparison.ask(hex)));
          assertThat(BinaryFormat.read(type, sent)).as(hex).isEqualTo(read(type, text));
        }
        comparison.check(
            "to_json(" + literal(text, type) + ")",
            false,
            () -> PgJson.of(read(type, text), type, scale, comparison.zone()));
      }
    }
    assertNoFaults();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          BOOL        | TRUE; yes ;of;0;n | o;2;
          INT4        | +5; 7 ;-0         | 1.0;;1 2;2147483648;0x10
          OID         | -1;12             | 4294967296
          FLOAT8      | .5;5.;1E3;-inf    | 1e999;1e-999;1d;e5;
          BYTEA       | \\x4A 0b;a\\134   | \\x4;\\xzz;a\\b
          DATE        | 2026-01-31 +01;2026-01-31 -03:30;2026-1-5;20260131;2026/01/31;epoch;2026-01-31T23:00:00Z | 2026-02-30;0000-01-01;soon;
          TIMESTAMP   | 2026-01-31 24:00;2026-01-31 9:05 pm;2026-01-31 12:00 AM;2026-01-31 23:59:60;2026-01-31 10:00:00.1234565;2026-01-31 10:00+05 | 2026-01-31 24:01;2026-01-31 10:60;2026-01-31 13:00 pm
          TIMESTAMPTZ | 2026-01-31 +01;2026-01-31T10:00:00+0530;2026-01-31 10:00 -3;2026-07-01 10:00 CET;2026-07-01 10:00 America/New_York;1890-01-01 10:00-00:14:44;2026-01-31 10:00 UTC;epoch | 2026-01-31 10:00 Mars/Base
          INTERVAL    | 1.5 years;1.55 months;-1.5 weeks;0.3 days;@ 2 hours 3 mins ago;1-2;-1-2 3 4:05:06;-1 2:03;90;1 day 5;1d2h;1h30m;5min;1 day, 2 hours;P1Y2M3DT4H5M6.5S;PT-1.5H;P2W;P0.5Y;100:00:00.1234567;1 century 2 decades;3 ms 4 us;0 years 0 mons 1 days 0 hours 0 mins 0.5 secs | 1 day 2 days;day;;3000000000 days;1 quarter
          JSON        | 1e400; [ ]        | ;[1,];{a:1};01;1 2;[1;nul
          JSONB       | -0.0;1E+2;1.0e-2;"\\/\\u001f" | "\\ud83d";"\\u0000"
          TEXT_ARRAY  | { a b , "c" ,nUll,N\\ULL,\\ };{ } | {a;{a,};{"a"b};a;{a}b
          """)
  void readsWhatPostgresReads(PgType type, String good, String bad) throws SQLException {
    for (String text : Samples.of(good)) {
      assertThat(write(type, read(type, text)))
          .as(text)
          .isEqualTo(comparison.ask(literal(text, type)));
    }
    for (String text : Samples.of(bad)) {
      assertThatThrownBy(() -> read(type, text), text)
          .isInstanceOfSatisfying(
              PgError.class, error -> assertPostgresFails(literal(text, type), error));
    }
  }

  private void assertPostgresFails(String expression, PgError ours) {
    assertThatThrownBy(() -> comparison.ask(expression), expression)
        .isInstanceOfSatisfying(
            SQLException.class,
            theirs ->
                assertThat(ours.state().code()).as(expression).isEqualTo(theirs.getSQLState()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "utc",
        "3",
        "-5.5",
        "+03:00",
        "GMT-03:00",
        "UTC+2",
        "<+04>-04",
        "CET",
        "EST",
        "Etc/GMT-2",
        "US/Pacific"
      })
  void theSettingOfTheZoneAgrees(String setting) throws SQLException {
    comparison.setZone(setting);
    String summer = "2026-07-01 12:00Z";
    assertThat(write(PgType.TIMESTAMPTZ, read(PgType.TIMESTAMPTZ, summer)))
        .isEqualTo(comparison.ask(literal(summer, PgType.TIMESTAMPTZ)));
  }

  @Test
  void quotesTheSameKeywords() throws SQLException {
    String words =
        Objects.requireNonNull(comparison.ask("string_agg(word, ';') FROM pg_get_keywords()"));
    for (String word : Samples.of(words)) {
      assertThat(compare(Signatures.named("quote_ident").get(0), List.of(word))).isTrue();
    }
    assertNoFaults();
  }

  @Test
  void likePatternsMatchTheSameTexts() throws SQLException {
    List<String> texts = Samples.of("a;A;a%;ab;a*;a?;[a];a\\;é;a]");
    for (String pattern : Samples.of("a;a%;a_;a\\%;a*;a?;[a];a\\\\;_;%]")) {
      for (String text : texts) {
        Object ours = sqlite.run("?1 GLOB splout_pg('glob', ?2, '\\')", List.of(text, pattern));
        assertThat(write(PgType.BOOL, Objects.requireNonNull(ours)))
            .as("%s LIKE %s", text, pattern)
            .isEqualTo(comparison.ask("'%s' LIKE '%s'".formatted(text, pattern)));
      }
    }
  }

  @Test
  void timesRoundAsPostgresRoundsThem() throws SQLException {
    for (String text : Samples.of(PgType.TIMESTAMP)) {
      for (long digits = 0; digits <= 6; digits++) {
        Object ours =
            sqlite.run(
                "splout_pg('fit_time', ?1, ?2)", List.of(read(PgType.TIMESTAMP, text), digits));
        assertThat(write(PgType.TIMESTAMP, Objects.requireNonNull(ours)))
            .isEqualTo(comparison.ask("'%s'::timestamp(%d)".formatted(text, digits)));
      }
    }
  }

  private void assertNoFaults() {
    assertThat(comparison.faults().stream().limit(20).toList()).isEmpty();
  }

  private static boolean isRounded(PgType type) {
    return type == PgType.NUMERIC || type == PgType.FLOAT8;
  }

  private Object read(PgType type, String text) {
    return TextFormat.read(type, text, comparison.zone());
  }

  private String write(PgType type, Object value) {
    return TextFormat.write(type, ANY_SCALE, value, comparison.zone());
  }
}
