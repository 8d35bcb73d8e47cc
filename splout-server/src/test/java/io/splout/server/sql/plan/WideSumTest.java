package io.splout.server.sql.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.server.sql.MemoryDatabase;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Printer;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WideSumTest {
  @AutoClose
  private final MemoryDatabase sqlite =
      new MemoryDatabase("CREATE TABLE numbers (shard INTEGER, value INTEGER)");

  WideSumTest() throws SQLException {}

  @Test
  void theSumIsExactIfItFitsAndFailsIfNot() throws SQLException {
    Random random = new Random(1);
    int fitting = 0;
    for (int round = 0; round < 100; round++) {
      sqlite.execute("DELETE FROM numbers");
      BigInteger expected = BigInteger.ZERO;
      for (int row = 0; row < 6; row++) {
        long value = random.nextLong();
        sqlite.execute("INSERT INTO numbers VALUES (" + row % 2 + ", " + value + ")");
        expected = expected.add(BigInteger.valueOf(value));
      }
      if (expected.bitLength() < Long.SIZE) {
        fitting++;
        assertThat(sumOverShards()).isEqualTo(expected.longValue());
      } else {
        assertThatThrownBy(this::sumOverShards).hasMessageContaining("integer overflow");
      }
    }
    assertThat(fitting).as("rounds whose sum fits").isBetween(20, 80);
  }

  @ParameterizedTest
  @ValueSource(strings = {"(0, NULL), (1, NULL)", "(0, NULL), (1, -3)", "(0, 2), (1, 0.5)"})
  void nullsAndRealsAddUpAsInSqlite(String rows) throws SQLException {
    sqlite.execute("INSERT INTO numbers VALUES " + rows);
    assertThat(sumOverShards())
        .isEqualTo(sqlite.rows("SELECT sum(value) FROM numbers").get(0).get(0));
  }

  /** Runs both stages in one query, in which each group of the subquery plays one shard. */
  private Object sumOverShards() throws SQLException {
    List<String> partials = new ArrayList<>();
    Expr merged =
        WideSum.of(
            Expr.name("value"),
            (function, value) -> {
              String column = "c" + partials.size();
              partials.add(Printer.print(Expr.call(function, value)).sql() + " AS " + column);
              return Expr.name(column);
            });
    String sql =
        "SELECT %s FROM (SELECT %s FROM numbers GROUP BY shard)"
            .formatted(Printer.print(merged).sql(), String.join(", ", partials));
    return sqlite.rows(sql).get(0).get(0);
  }
}
