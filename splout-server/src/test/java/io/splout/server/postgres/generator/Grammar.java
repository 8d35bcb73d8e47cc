package io.splout.server.postgres.generator;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * The rules from which queries and rows are generated. They are read from the text files that lie
 * next to this class, and {@code queries.txt} explains their notation.
 */
public final class Grammar {
  /** One way to spell a symbol. The construct is empty for a rule that only serves others. */
  record Rule(String construct, String template) {}

  private final Map<String, List<Rule>> rules = new HashMap<>();
  private final Set<String> constructs = new TreeSet<>();

  private Grammar() {}

  public static Grammar load() throws IOException {
    Grammar grammar = new Grammar();
    for (String file : List.of("values.txt", "expressions.txt", "queries.txt")) {
      try (InputStream in = Objects.requireNonNull(Grammar.class.getResourceAsStream(file), file)) {
        grammar.read(new String(in.readAllBytes(), StandardCharsets.UTF_8));
      }
    }
    return grammar;
  }

  /** Returns the names of all the constructs that queries can use. */
  public Set<String> constructs() {
    return constructs;
  }

  boolean defines(String symbol) {
    return rules.containsKey(symbol);
  }

  List<Rule> rulesOf(String symbol) {
    return Objects.requireNonNull(rules.get(symbol), () -> "No rule defines <" + symbol + ">");
  }

  private void read(String text) {
    String construct = "";
    for (String line : text.replaceAll("\\R +", " ").lines().toList()) {
      if (line.startsWith("[")) {
        construct = line.substring(1, line.length() - 1);
        if (!construct.isEmpty()) {
          constructs.add(construct);
        }
      } else if (!line.isBlank() && !line.startsWith("#")) {
        String[] sides = line.split(": ", 2);
        for (String template : sides[1].split(" \\| ", -1)) {
          rules
              .computeIfAbsent(sides[0], symbol -> new ArrayList<>())
              .add(new Rule(construct, template.equals("(nothing)") ? "" : template));
        }
      }
    }
  }
}
