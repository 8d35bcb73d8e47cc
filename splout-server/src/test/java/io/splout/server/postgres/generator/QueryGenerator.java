package io.splout.server.postgres.generator;

import io.splout.server.postgres.generator.Grammar.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes random queries by expanding the grammar. The same seed gives the same queries. */
public final class QueryGenerator {
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "@\\.|<(?:\\?(?<type>\\w+) |(?<name>[A-Z])=)?(?<symbol>\\w+)(?:@(?<aliases>\\w*))?>");
  private static final Pattern STARTS_LIST_ITEM = Pattern.compile("(\\(|, |SELECT |WHERE )$");
  private static final Pattern ENDS_LIST_ITEM = Pattern.compile("\\)|,|$| FROM | AS | ORDER ");
  private static final int MAX_DEPTH = 3;

  private final Grammar grammar;
  private final Random random;

  public QueryGenerator(Grammar grammar, long seed) {
    this.grammar = grammar;
    this.random = new Random(seed);
  }

  public Query next() {
    String start = List.of("projection", "filter", "ordered", "unordered").get(random.nextInt(4));
    Draft draft = new Draft();
    Context context = new Context("a", 1 + random.nextInt(MAX_DEPTH), random.nextInt(3) == 0);
    String sql = draft.expand(start, context);
    return new Query(sql, draft.parameters, start.equals("ordered"), draft.constructs);
  }

  /** Picks a value of a type from one of the lists in {@code values.txt}. */
  Value value(String type, String symbol) {
    return Value.of(type, new Draft().expand(symbol, new Context("", 0, false)));
  }

  /**
   * @param aliases one letter for each table whose columns may be used
   * @param depth how many more levels of expressions may be nested
   * @param binds whether values may become parameters
   */
  private record Context(String aliases, int depth, boolean binds) {}

  /** One query while it is being written, from left to right. */
  private final class Draft {
    final List<Value> parameters = new ArrayList<>();
    final Set<String> constructs = new TreeSet<>();
    private final Map<String, String> named = new HashMap<>();

    String expand(String symbol, Context context) {
      if (!isExpression(symbol)) {
        return apply(pickRule(symbol, context), context);
      }
      boolean isLeaf = context.depth() == 0 || random.nextInt(5) == 0;
      return apply(
          pickRule(isLeaf ? symbol + "0" : symbol, context),
          new Context(context.aliases(), Math.max(0, context.depth() - 1), context.binds()));
    }

    private boolean isExpression(String symbol) {
      return grammar.defines(symbol + "0");
    }

    private Rule pickRule(String symbol, Context context) {
      List<Rule> usable =
          grammar.rulesOf(symbol).stream()
              .filter(rule -> !context.aliases().isEmpty() || !rule.template().contains("@."))
              .toList();
      return usable.get(random.nextInt(usable.size()));
    }

    private String apply(Rule rule, Context context) {
      if (!rule.construct().isEmpty()) {
        constructs.add(rule.construct());
      }
      String template = rule.template();
      StringBuilder sql = new StringBuilder();
      Matcher found = PLACEHOLDER.matcher(template);
      while (found.find()) {
        String text = fill(found, context);
        boolean isListItem =
            STARTS_LIST_ITEM.matcher(template).region(0, found.start()).find()
                && ENDS_LIST_ITEM.matcher(template.substring(found.end())).lookingAt();
        boolean needsBrackets = isExpression(found.group("symbol")) && hasOuterOperator(text);
        found.appendReplacement(sql, "");
        sql.append(needsBrackets && !isListItem ? "(" + text + ")" : text);
      }
      return found.appendTail(sql).toString();
    }

    private String fill(Matcher placeholder, Context outer) {
      String symbol = placeholder.group("symbol");
      if (symbol == null) {
        char alias = outer.aliases().charAt(random.nextInt(outer.aliases().length()));
        return alias == '_' ? "" : alias + ".";
      }
      if (named.containsKey(symbol)) {
        return named.get(symbol);
      }
      if (placeholder.group("type") != null) {
        return constant(value(placeholder.group("type"), symbol), outer);
      }
      String aliases = placeholder.group("aliases");
      String name = placeholder.group("name");
      // PostgreSQL takes two parameters to differ, so a text that is repeated must have none.
      Context inner =
          new Context(
              aliases == null ? outer.aliases() : aliases,
              outer.depth(),
              outer.binds() && name == null);
      String text = expand(symbol, inner);
      if (name != null) {
        named.put(name, text);
      }
      return text;
    }

    private String constant(Value value, Context context) {
      if (!context.binds()) {
        return value.literal();
      }
      constructs.add("parameters");
      parameters.add(value);
      // The driver sends a date without a type, which would leave most operators ambiguous.
      return value.type().equals("date") ? "?::date" : "?";
    }
  }

  /** Tells whether an expression has a space or a sign outside of all brackets and strings. */
  private static boolean hasOuterOperator(String expression) {
    int depth = 0;
    for (char c : expression.replaceAll("'[^']*'", "").toCharArray()) {
      if (c == '(' || c == '[') {
        depth++;
      } else if (c == ')' || c == ']') {
        depth--;
      } else if (depth == 0 && " -+~|".indexOf(c) >= 0) {
        return true;
      }
    }
    return false;
  }
}
