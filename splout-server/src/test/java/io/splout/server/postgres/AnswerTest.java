package io.splout.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.server.postgres.Answer.Column;
import io.splout.server.postgres.Answer.Rows;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.postgresql.core.Oid;

/** The comparison behind the differential test must notice every kind of difference. */
class AnswerTest {
  @Test
  void onlyRealsAndNumericsMayDifferByRounding() {
    assertThat(agree(rows(Oid.FLOAT8, "0.3"), rows(Oid.FLOAT8, "0.30000000000000004"))).isTrue();
    assertThat(agree(rows(Oid.NUMERIC, "2.50"), rows(Oid.NUMERIC, "2.5"))).isTrue();
    assertThat(agree(rows(Oid.NUMERIC, "1769851800.5"), rows(Oid.NUMERIC, "1769851800"))).isFalse();
    assertThat(agree(rows(Oid.TEXT, "2.50"), rows(Oid.TEXT, "2.5"))).isFalse();
    assertThat(agree(rows(Oid.TEXT, "null"), rows(Oid.TEXT, (String) null))).isFalse();
  }

  @Test
  void typesAndRepeatedRowsCount() {
    assertThat(agree(rows(Oid.INT4, "1"), rows(Oid.INT8, "1"))).isFalse();
    assertThat(agree(rows(Oid.INT4, "1", "1", "2"), rows(Oid.INT4, "1", "2", "2"))).isFalse();
    assertThat(agree(rows(Oid.INT4, "1"), rows(Oid.INT4, "1", "1"))).isFalse();
  }

  @Test
  void orderCountsOnlyWhereTheQueryAsksForIt() {
    Rows rising = rows(Oid.INT4, "1", "2");
    Rows falling = rows(Oid.INT4, "2", "1");
    assertThat(rising.differenceFrom(falling, false)).isEmpty();
    assertThat(rising.differenceFrom(falling, true)).isPresent();
  }

  private static boolean agree(Rows expected, Rows actual) {
    return expected.differenceFrom(actual, false).isEmpty();
  }

  private static Rows rows(int oid, String... values) {
    return new Rows(
        List.of(new Column("v", oid)), Stream.of(values).map(Collections::singletonList).toList());
  }
}
