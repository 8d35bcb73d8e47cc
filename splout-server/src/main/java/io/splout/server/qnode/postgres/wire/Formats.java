package io.splout.server.qnode.postgres.wire;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says which values of a row, or which parameters, are binary. The others are text. */
public final class Formats {
  public static final Formats TEXT = new Formats(0, null);
  public static final Formats BINARY = new Formats(1, BitSet.valueOf(new long[] {1}));

  /** How many codes the client gave. One code stands for all values, and none means text. */
  private final int count;

  private final @Nullable BitSet binary;

  private Formats(int count, @Nullable BitSet binary) {
    this.count = count;
    this.binary = binary;
  }

  static Formats of(int count, @Nullable BitSet binary) {
    if (count > 1) {
      return new Formats(count, binary);
    }
    return binary == null ? TEXT : BINARY;
  }

  public boolean isBinary(int index) {
    return binary != null && binary.get(count == 1 ? 0 : index);
  }

  /**
   * Throws unless these formats are for this many values.
   *
   * @param what names the values in the error
   */
  public void requireFor(int values, String what) {
    if (count > 1 && count != values) {
      throw new PgError(
          SqlState.PROTOCOL_VIOLATION,
          "bind message has %d formats for %d %s".formatted(count, values, what));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Formats formats
        && count == formats.count
        && Objects.equals(binary, formats.binary);
  }

  @Override
  public int hashCode() {
    return Objects.hash(count, binary);
  }
}
