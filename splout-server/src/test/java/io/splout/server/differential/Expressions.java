package io.splout.server.differential;

import static io.splout.server.differential.Dice.bare;

import java.util.List;
import java.util.function.Function;

/**
 * The grammar of expressions, over the columns of a row or the keys and aggregates of a group. Each
 * has a known kind, from which follows how far SQLite defines its part in an answer.
 */
final class Expressions {
  enum Kind {
    /** Small, so that sums are exact. */
    INTEGER(Dataset.SMALL),
    /** Small multiples of a power of two, so that sums are exact. */
    REAL(Dataset.QUARTERS),
    WORD(Dataset.WORDS),
    NUMERAL(Dataset.NUMERALS),
    BLOB(Dataset.BLOBS),
    HUGE(Dataset.HUGE),
    WILD(Dataset.WILD),
    KEY(Dataset.values(0L, 7L, "7", "007", 7.0, "a", "", 10L)),
    /** The only kind that may hold both 1 and 1.0. */
    MIXED(Dataset.values(1L, 1.0, "1", 7L, "a", null, 1 / 0.0));

    final List<Object> pool;

    Kind(List<Object> pool) {
      this.pool = pool;
    }
  }

  private static final List<Kind> PURE =
      List.of(
          Kind.INTEGER,
          Kind.INTEGER,
          Kind.REAL,
          Kind.WORD,
          Kind.WORD,
          Kind.NUMERAL,
          Kind.BLOB,
          Kind.HUGE,
          Kind.WILD,
          Kind.KEY,
          Kind.KEY);

  private final Dice dice;
  private final Function<Kind, String> leaves;
  private boolean setsTraps;

  Expressions(Dice dice, Function<Kind, String> leaves) {
    this.dice = dice;
    this.leaves = leaves;
  }

  /** Lets many predicates start with a term that is true of any row but a hidden one. */
  Expressions withTraps(boolean wanted) {
    setsTraps = wanted;
    return this;
  }

  Kind anyKind() {
    return dice.chance(18) ? Kind.MIXED : dice.pick(PURE);
  }

  String any() {
    return of(anyKind());
  }

  String of(Kind kind) {
    return of(kind, dice.pick(0, 0, 0, 1, 1, 2));
  }

  /** With no collation, which would spread to whatever holds it. */
  String binary(Kind kind) {
    String made = of(kind);
    return made.contains("COLLATE") ? binary(kind) : made;
  }

  String summable() {
    return switch (dice.below(8)) {
      case 0, 1, 2 -> of(Kind.INTEGER);
      case 3, 4 -> of(Kind.REAL);
      case 5 -> leaves.apply(dice.pick(Kind.NUMERAL, Kind.NUMERAL, Kind.WORD, Kind.BLOB));
      default -> either(1, of(Kind.INTEGER, 0), of(dice.pick(Kind.REAL, Kind.NUMERAL), 0));
    };
  }

  String collation() {
    return " COLLATE " + dice.pick("NOCASE", "NOCASE", "nocase", "RTRIM", "BINARY");
  }

  String predicate() {
    String plain = predicate(dice.pick(0, 0, 0, 1, 1, 2));
    if (!setsTraps || dice.chance(50)) {
      return plain;
    }
    String trap =
        dice.pick(
            "abs(%s) IS NOT -1",
            "CASE WHEN %s < 0 THEN '{' ELSE '1' END ->> '$'",
            "'a' LIKE 'a' ESCAPE CASE WHEN %s < 0 THEN '' ELSE '!' END",
            "length(zeroblob(CASE WHEN %s < 0 THEN 2e9 ELSE 1 END))");
    return wrap(trap.formatted(leaves.apply(Kind.HUGE)) + " AND " + plain);
  }

  private String of(Kind kind, int depth) {
    if (kind == Kind.MIXED) {
      return mixed(Math.max(0, depth - 1));
    }
    if (depth == 0) {
      return leaves.apply(kind);
    }
    int below = depth - 1;
    if (dice.chance(25)) {
      // A constant of the key's kind may be of any type.
      return either(
          below,
          of(kind, below),
          kind == Kind.KEY ? leaves.apply(Kind.WORD) : operand(kind, below));
    }
    return switch (kind) {
      case INTEGER -> integer(below);
      case REAL ->
          dice.chance(70)
              ? wrap(
                  of(kind, below)
                      + dice.pick(" + ", " - ", " * ")
                      + operand(dice.pick(kind, Kind.INTEGER), below))
              : "CAST("
                  + of(Kind.INTEGER, below)
                  + " AS "
                  + dice.pick("REAL", "DOUBLE PRECISION", "float")
                  + ")";
      case WORD, NUMERAL -> text(kind, below);
      case BLOB -> "CAST(" + of(Kind.WORD, below) + " AS BLOB)";
      default -> wrap(dice.pick("+", "") + leaves.apply(kind));
    };
  }

  private String integer(int depth) {
    return switch (dice.below(8)) {
      case 0, 1, 2 ->
          wrap(
              of(Kind.INTEGER, depth)
                  + dice.pick(" + ", " - ", " * ", " / ", " % ", " & ", " | ")
                  + operand(Kind.INTEGER, depth));
      case 3 -> wrap(dice.pick("- ", "+", "~") + of(Kind.INTEGER, depth));
      case 4 -> "length(" + of(dice.pick(Kind.WORD, Kind.BLOB, Kind.KEY), depth) + ")";
      case 5 ->
          "CAST("
              + leaves.apply(dice.pick(Kind.NUMERAL, Kind.REAL))
              + " AS "
              + dice.pick("INTEGER", "int", "BIGINT")
              + ")";
      case 6 -> "abs(" + of(Kind.INTEGER, depth) + ")";
      default -> predicate(depth);
    };
  }

  private String text(Kind kind, int depth) {
    return switch (dice.below(6)) {
      case 0 -> wrap(of(kind, depth) + " || " + operand(dice.pick(kind, Kind.INTEGER), depth));
      case 1 -> dice.pick("lower(", "upper(", "trim(") + of(kind, depth) + ")";
      case 2 ->
          "substr(" + of(kind, depth) + ", 1, " + dice.value(dice.draw(List.of(1L, 2L))) + ")";
      case 3 -> dice.pick("typeof(", "quote(", "hex(") + of(anyKind(), depth) + ")";
      case 4 -> "CAST(" + of(anyKind(), depth) + " AS " + dice.pick("TEXT", "VARCHAR(10)") + ")";
      default -> wrap(of(kind, depth) + collation());
    };
  }

  private String mixed(int depth) {
    return switch (dice.below(6)) {
      case 0 -> either(depth, of(Kind.INTEGER, depth), of(Kind.REAL, depth));
      case 1, 2 -> either(depth, of(dice.pick(PURE), depth), operand(anyKind(), depth));
      case 3 ->
          wrap(
              of(dice.pick(Kind.NUMERAL, Kind.HUGE, Kind.WILD, Kind.KEY), depth)
                  + dice.pick(" + ", " * ", " / ")
                  + operand(Kind.INTEGER, depth));
      case 4 ->
          "CAST("
              + of(dice.pick(PURE), depth)
              + " AS "
              + dice.pick("NUMERIC", "DECIMAL(10, 2)", "STRING")
              + ")";
      default -> {
        // No brackets: precedence decides.
        StringBuilder chain = new StringBuilder(of(dice.pick(PURE), 0));
        for (int i = 1 + dice.below(3); i > 0; i--) {
          chain.append(
              dice.pick(
                  " + ", " - ", " * ", " || ", " < ", " = ", " <> ", " & ", " << ", " IS ", " AND ",
                  " OR "));
          chain.append(
              dice.chance(50)
                  ? of(dice.pick(PURE), 0)
                  : dice.value(dice.draw(List.of(1L, 2L, 7L))));
        }
        yield wrap(chain.toString());
      }
    };
  }

  private String either(int depth, String first, String second) {
    return switch (dice.below(6)) {
      case 0, 1 -> dice.pick("coalesce(", "ifnull(") + first + ", " + second + ")";
      case 2 -> dice.pick("nullif(", "min(", "max(") + first + ", " + second + ")";
      case 3 -> "iif(" + bare(predicate(depth)) + ", " + first + ", " + second + ")";
      case 4 ->
          "CASE "
              + of(Kind.INTEGER, 0)
              + " WHEN "
              + constant(Kind.MIXED)
              + " THEN "
              + second
              + " ELSE "
              + first
              + " END";
      default ->
          "CASE WHEN "
              + bare(predicate(depth))
              + " THEN "
              + first
              + dice.maybe(70, " ELSE " + second)
              + " END";
    };
  }

  private String predicate(int depth) {
    if (depth > 0 && dice.chance(60)) {
      return wrap(
          dice.maybe(20, "NOT ")
              + bare(predicate(depth - 1))
              + dice.pick(" AND ", " OR ", " OR ")
              + predicate(depth - 1));
    }
    Kind kind = anyKind();
    String left = of(kind, depth);
    // Another kind on the right brings affinity into play.
    Kind other =
        dice.chance(70) ? kind : dice.pick(Kind.INTEGER, Kind.NUMERAL, Kind.REAL, Kind.MIXED);
    String not = dice.maybe(40, " NOT");
    String comparison =
        dice.pick(
            " = ",
            " == ",
            " <> ",
            " != ",
            " < ",
            " <= ",
            " > ",
            " >= ",
            " >= ",
            " IS ",
            " IS NOT ");
    return wrap(
        switch (dice.below(12)) {
          case 0 ->
              left + dice.pick(" IS NULL", " IS NOT NULL", " NOTNULL", " NOT NULL", " IS NOT TRUE");
          case 1, 2 ->
              left
                  + not
                  + " IN ("
                  + constant(other)
                  + ", "
                  + constant(kind)
                  + ", "
                  + operand(other, 0)
                  + ")";
          case 3 -> left + not + " BETWEEN " + constant(other) + " AND " + operand(other, 0);
          case 4 ->
              left
                  + not
                  + dice.pick(" LIKE ", " GLOB ")
                  + dice.value(dice.draw(List.of("a%", "%7%", "_", "*", "[a-z]*")));
          case 5 -> constant(other) + comparison + left;
          case 6 -> of(Kind.WORD, depth) + comparison + operand(Kind.WORD, 0) + collation();
          default -> left + comparison + operand(other, depth);
        });
  }

  private String operand(Kind kind, int depth) {
    return dice.chance(60) ? constant(kind) : of(kind, depth);
  }

  private String constant(Kind kind) {
    return dice.value(dice.draw(kind.pool));
  }

  static String wrap(String expression) {
    return "⟨" + expression + "⟩";
  }
}
