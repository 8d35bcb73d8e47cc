package io.splout.server.cluster;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An immutable, sorted set of shard numbers that is small in memory and in JSON. In JSON it is an
 * array of numbers or, where that would be long, a string with a bitmap in Base64. So any subset of
 * 50,000 shards takes 24 KB at most.
 */
public final class ShardSet extends AbstractSet<Integer> {
  /** A set of up to this many shards is always written as an array, which people can read. */
  private static final int ALWAYS_LISTED = 4000;

  /** One number in an array takes about as much room as this many bits of a bitmap. */
  private static final int BITS_PER_LISTED_SHARD = 36;

  private final int[] sorted;

  private ShardSet(int[] sorted) {
    this.sorted = sorted;
  }

  /** Copies the numbers, none of which may be repeated. Only a small set may have negative ones. */
  public static ShardSet copyOf(Collection<Integer> shards) {
    return shards instanceof ShardSet same
        ? same
        : new ShardSet(shards.stream().mapToInt(Integer::intValue).sorted().toArray());
  }

  @Override
  public boolean contains(@Nullable Object shard) {
    return shard instanceof Integer number && Arrays.binarySearch(sorted, number) >= 0;
  }

  @Override
  public Iterator<Integer> iterator() {
    return Arrays.stream(sorted).iterator();
  }

  @Override
  public int size() {
    return sorted.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ShardSet set ? Arrays.equals(sorted, set.sorted) : super.equals(other);
  }

  @Override
  public int hashCode() {
    return Arrays.stream(sorted).sum();
  }

  /** Writes any set of shard numbers in the shorter of the two forms. */
  public static final class Writer extends JsonSerializer<Set<Integer>> {
    @Override
    public void serialize(Set<Integer> shards, JsonGenerator json, SerializerProvider context)
        throws IOException {
      int[] numbers = copyOf(shards).sorted;
      int count = numbers.length;
      if (count <= ALWAYS_LISTED || numbers[count - 1] / BITS_PER_LISTED_SHARD > count) {
        json.writeArray(numbers, 0, count);
      } else {
        BitSet bitmap = new BitSet();
        Arrays.stream(numbers).forEach(bitmap::set);
        json.writeBinary(bitmap.toByteArray());
      }
    }
  }

  /** Reads either form. */
  public static final class Reader extends JsonDeserializer<Set<Integer>> {
    @Override
    public Set<Integer> deserialize(JsonParser json, DeserializationContext context)
        throws IOException {
      return new ShardSet(
          json.hasToken(JsonToken.VALUE_STRING)
              ? BitSet.valueOf(json.getBinaryValue()).stream().toArray()
              : Arrays.stream(context.readValue(json, int[].class)).sorted().toArray());
    }
  }
}
