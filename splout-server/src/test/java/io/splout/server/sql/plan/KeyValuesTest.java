package io.splout.server.sql.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.key.PartitionMap;
import io.splout.server.sql.MemoryDatabase;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Parser;
import io.splout.server.sql.syntax.QueryText;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyValuesTest {
  @AutoClose
  private final MemoryDatabase sqlite =
      new MemoryDatabase(
          "CREATE TABLE integers (k INTEGER)",
          "INSERT INTO integers VALUES (0), (7), (-7), (9223372036854775807)",
          "CREATE TABLE texts (k TEXT)",
          "INSERT INTO texts SELECT k FROM integers",
          "INSERT INTO texts VALUES ('007'), ('7.0'), ('-7.0'), ('7.5'), ('abc'), ('')");

  KeyValuesTest() throws SQLException {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7",
        "-7",
        "+7",
        "007",
        "7.0",
        "-7.0",
        "9223372036854775807",
        "'7'",
        "'-7'",
        "'007'",
        "'7.0'",
        "'7.5'",
        "'abc'",
        "''",
        "x'37'",
        "NULL"
      })
  void aConstantEqualsTheKeysThatSqliteFinds(String constant) throws SQLException {
    for (String table : List.of("integers", "texts")) {
      String sql = "SELECT CAST(k AS TEXT) FROM " + table + " WHERE k = " + constant;
      List<String> found = sqlite.rows(sql).stream().map(row -> (String) row.get(0)).toList();
      assertThat(KeyValues.keysEqualTo(parse(constant), List.of(), table.equals("texts")))
          .as(sql)
          .isEqualTo(found);
    }
  }

  /** Each of these equals a key in SQLite, so "no key" would send the query to a wrong shard. */
  @ParameterizedTest
  @ValueSource(strings = {"7e0", "0x7", "' 7'", "'7e0'", "-'7'", "7.00000000000000001"})
  void anUnusualSpellingIsInDoubt(String constant) throws SQLException {
    assertThat(sqlite.rows("SELECT k FROM integers WHERE k = " + constant)).hasSize(1);
    assertThat(KeyValues.keysEqualTo(parse(constant), List.of(), false)).isNull();
  }

  @Test
  void aRangeCoversTheShardOfEveryKeyThatSqliteFindsInIt() throws SQLException {
    PartitionMap map = PartitionMap.ofBounds(List.of("0", "7", "7.5"));
    List<String> bounds = List.of("", "0", "007", "7", "7.0", "7.5", "b");
    KeyRange range = new KeyRange(List.of(new Expr.Parameter(1)), List.of(new Expr.Parameter(2)));
    for (String lower : bounds) {
      for (String upper : bounds) {
        List<Object> values = List.of(lower, upper);
        Set<Integer> shards = new TreeSet<>();
        assertThat(range.addShards(values, map, shards)).isTrue();
        for (List<Object> row :
            sqlite.rows("SELECT k FROM texts WHERE k BETWEEN ? AND ?", values)) {
          assertThat(shards).as("%s in %s", row, values).contains(map.shardOf((String) row.get(0)));
        }
        if (lower.equals(upper)) {
          assertThat(shards).containsExactly(map.shardOf(lower));
        }
      }
    }
  }

  private static Expr parse(String constant) {
    return Parser.expression(QueryText.of(constant).tokens(), placeholder -> new Expr.Parameter(1));
  }
}
