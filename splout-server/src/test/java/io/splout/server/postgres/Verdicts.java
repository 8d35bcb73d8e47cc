package io.splout.server.postgres;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.splout.server.postgres.Answer.Failure;
import io.splout.server.postgres.Answer.Rows;
import io.splout.server.postgres.generator.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Judges each pair of answers in a differential run, and reports on the run. */
final class Verdicts {
  private static final int SHOWN = Integer.getInteger("faults", 25);

  private record Fault(Query query, String description) {}

  private final List<Fault> faults = new ArrayList<>();
  private final Map<String, List<Query>> refusals = new TreeMap<>();
  private final Map<String, List<Query>> invalid = new TreeMap<>();
  private final Map<String, Integer> answeredWithRows = new HashMap<>();

  /** The session is a description of the connection's settings, for the report. */
  void judge(Query query, String session, Answer postgres, Answer splout) {
    if (splout instanceof Failure failure && failure.isFault()) {
      faults.add(new Fault(query, session + ": " + failure));
    } else if (postgres instanceof Failure failure) {
      invalid.computeIfAbsent(kindOf(failure), kind -> new ArrayList<>()).add(query);
    } else if (splout instanceof Failure failure) {
      refusals.computeIfAbsent(kindOf(failure), kind -> new ArrayList<>()).add(query);
    } else if (postgres instanceof Rows expected && splout instanceof Rows actual) {
      expected
          .differenceFrom(actual, query.ordered())
          .ifPresent(difference -> faults.add(new Fault(query, session + ": " + difference)));
      if (!expected.rows().isEmpty()) {
        query.constructs().forEach(name -> answeredWithRows.merge(name, 1, Integer::sum));
      }
    }
  }

  /** Counts different answers and internal errors. */
  int faults() {
    return faults.size();
  }

  /** Counts the queries that only PostgreSQL answered. */
  int refused() {
    return refusals.values().stream().mapToInt(List::size).sum();
  }

  /** Counts the queries that PostgreSQL did not answer. */
  int invalid() {
    return invalid.values().stream().mapToInt(List::size).sum();
  }

  /** Returns those of the constructs that were answered with rows fewer than so many times. */
  List<String> answeredFewerThan(int times, Set<String> constructs) {
    return constructs.stream()
        .filter(one -> answeredWithRows.getOrDefault(one, 0) < times)
        .toList();
  }

  String shortestFaults() {
    return faults.stream()
        .sorted(comparing(fault -> fault.query().sql().length()))
        .limit(SHOWN)
        .map(fault -> "%s%n  %s%n".formatted(fault.query(), fault.description()))
        .collect(joining());
  }

  String commonRefusals() {
    return mostCommon(refusals);
  }

  String commonErrorsOfPostgres() {
    return mostCommon(invalid);
  }

  /** Drops the values that a message quotes, so that errors with one cause are counted together. */
  private static String kindOf(Failure failure) {
    return failure.state().startsWith("22")
        ? failure.toString().replaceAll("\".*\"", "\"...\"")
        : failure.toString();
  }

  private static String mostCommon(Map<String, List<Query>> errors) {
    return errors.entrySet().stream()
        .sorted(comparing(error -> -error.getValue().size()))
        .limit(SHOWN)
        .map(
            error ->
                "%d times %s%n    %s%n"
                    .formatted(
                        error.getValue().size(),
                        error.getKey(),
                        Collections.min(error.getValue(), comparing(one -> one.sql().length()))))
        .collect(joining());
  }
}
