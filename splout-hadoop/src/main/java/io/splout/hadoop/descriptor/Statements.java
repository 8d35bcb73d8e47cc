package io.splout.hadoop.descriptor;

import java.util.List;
import java.util.stream.Stream;

/** A table's own SQL, which runs in every shard at four points of its build. */
public record Statements(
    List<String> initial, List<String> preInsert, List<String> postInsert, List<String> last) {
  public static final Statements NONE = new Statements(List.of(), List.of(), List.of(), List.of());

  public Statements {
    initial = List.copyOf(initial);
    preInsert = List.copyOf(preInsert);
    postInsert = List.copyOf(postInsert);
    last = List.copyOf(last);
  }

  public Stream<String> all() {
    return Stream.of(initial, preInsert, postInsert, last).flatMap(List::stream);
  }
}
