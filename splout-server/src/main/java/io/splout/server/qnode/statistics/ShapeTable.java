package io.splout.server.qnode.statistics;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The shapes of all of a QNode's tablespaces, up to a fixed number. When it is full, the tablespace
 * with the most shapes loses the tenth of them that have taken the least time. Only the first query
 * of a shape takes a lock.
 */
final class ShapeTable {
  /** One tablespace's part of the table. */
  static final class Section {
    final LongAdder refused = new LongAdder();
    final LongAdder dropped = new LongAdder();
    private final Map<ShapeTotals.Key, ShapeTotals> shapes = new ConcurrentHashMap<>();

    /** Returns the shapes, with the one that has taken the most time first. */
    List<ShapeTotals> costliestFirst() {
      // Each time is read once, because the totals go on changing during the sort.
      return shapes.values().stream()
          .map(totals -> Map.entry(totals, totals.totalNanos()))
          .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
          .map(Map.Entry::getKey)
          .toList();
    }

    private void dropCheapest() {
      List<ShapeTotals> all = costliestFirst();
      int count = Math.max(1, all.size() / 10);
      all.subList(all.size() - count, all.size()).forEach(totals -> shapes.remove(totals.key()));
      dropped.add(count);
    }
  }

  private final int capacity;
  private final Predicate<String> exists;
  private final Map<String, Section> sections = new ConcurrentHashMap<>();

  ShapeTable(int capacity, Predicate<String> exists) {
    this.capacity = capacity;
    this.exists = exists;
  }

  /** Returns null if the tablespace does not exist. */
  @Nullable Section sectionOf(String tablespace) {
    if (!exists.test(tablespace)) {
      sections.remove(tablespace);
      return null;
    }
    Section section = sections.get(tablespace);
    if (section != null) {
      return section;
    }
    forgetDroppedTablespaces();
    return sections.computeIfAbsent(tablespace, name -> new Section());
  }

  ShapeTotals totalsOf(Section section, ShapeTotals.Key key) {
    ShapeTotals known = section.shapes.get(key);
    return known != null ? known : add(section, key);
  }

  private synchronized ShapeTotals add(Section section, ShapeTotals.Key key) {
    forgetDroppedTablespaces();
    List<Section> all = List.copyOf(sections.values());
    if (all.stream().mapToInt(each -> each.shapes.size()).sum() >= capacity) {
      Collections.max(all, Comparator.comparingInt(each -> each.shapes.size())).dropCheapest();
    }
    return section.shapes.computeIfAbsent(key, ShapeTotals::new);
  }

  private void forgetDroppedTablespaces() {
    sections.keySet().removeIf(exists.negate());
  }
}
