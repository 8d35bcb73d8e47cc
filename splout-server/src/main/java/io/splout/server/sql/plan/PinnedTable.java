package io.splout.server.sql.plan;

import io.splout.key.PartitionMap;
import io.splout.server.sql.bind.Field;
import io.splout.server.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One use of a partitioned table, and the constants that the query compares its key with. */
record PinnedTable(List<KeyField> key, KeyRange range) {
  /** The values of a key's fields multiply. With more keys than this, every shard is asked. */
  private static final int MAX_KEYS = 100_000;

  /**
   * @param pins lists of constants. The field must equal one constant of each list.
   */
  record KeyField(Field field, List<List<Expr>> pins) {
    boolean isText() {
      return "TEXT".equals(field.affinity());
    }
  }

  static PinnedTable of(List<Field> key, Equalities equalities) {
    List<KeyField> fields =
        key.stream().map(field -> new KeyField(field, equalities.pinsOf(field))).toList();
    // Keys are assigned to shards in the order of their text, so a range of integers may lie on
    // any.
    boolean ranged = key.size() == 1 && fields.get(0).isText();
    return new PinnedTable(fields, ranged ? equalities.rangeOf(key.get(0)) : KeyRange.ANY);
  }

  PinnedTable withoutRange() {
    return new PinnedTable(key, KeyRange.ANY);
  }

  /** Returns this table with one more list of constants, if the field belongs to its key. */
  PinnedTable pinnedTo(Field field, List<Expr> constants) {
    List<KeyField> fields = new ArrayList<>(key);
    fields.replaceAll(
        old ->
            old.field.equals(field)
                ? new KeyField(
                    field, Stream.concat(old.pins.stream(), Stream.of(constants)).toList())
                : old);
    return new PinnedTable(fields, range);
  }

  /** Adds the shards of the pinned tables, and tells whether all of the tables are pinned. */
  static boolean addShards(
      List<PinnedTable> tables,
      List<@Nullable Object> slotValues,
      PartitionMap map,
      Set<Integer> shards) {
    boolean pinned = true;
    for (PinnedTable table : tables) {
      pinned &= table.addShards(slotValues, map, shards);
    }
    return pinned;
  }

  /** Adds the shards that hold the rows which matter. It returns false if that may be any shard. */
  private boolean addShards(
      List<@Nullable Object> slotValues, PartitionMap map, Set<Integer> shards) {
    Collection<String> keys = List.of("");
    for (int i = 0; i < key.size(); i++) {
      Collection<String> texts = texts(key.get(i), slotValues);
      if (texts == null || (long) keys.size() * texts.size() > MAX_KEYS) {
        return range.addShards(slotValues, map, shards);
      }
      keys = i == 0 ? texts : joined(keys, texts);
    }
    for (String text : keys) {
      shards.add(map.shardOf(text));
    }
    return true;
  }

  private static List<String> joined(Collection<String> starts, Collection<String> ends) {
    List<String> joined = new ArrayList<>();
    for (String start : starts) {
      for (String end : ends) {
        joined.add(start.concat(end));
      }
    }
    return joined;
  }

  /** Returns the texts that the field may have, or null if it may have any. */
  private static @Nullable Collection<String> texts(
      KeyField field, List<@Nullable Object> slotValues) {
    if (field.pins().size() == 1 && field.pins().get(0).size() == 1) {
      // A point query needs no set.
      return KeyValues.keysEqualTo(field.pins().get(0).get(0), slotValues, field.isText());
    }
    Set<String> common = null;
    for (List<Expr> pin : field.pins()) {
      Set<String> texts = texts(pin, field.isText(), slotValues);
      if (common == null) {
        common = texts;
      } else if (texts != null) {
        common.retainAll(texts);
      }
    }
    return common;
  }

  private static @Nullable Set<String> texts(
      List<Expr> pin, boolean isText, List<@Nullable Object> slotValues) {
    Set<String> texts = new HashSet<>();
    for (Expr constant : pin) {
      List<String> equal = KeyValues.keysEqualTo(constant, slotValues, isText);
      if (equal == null) {
        return null;
      }
      texts.addAll(equal);
    }
    return texts;
  }
}
