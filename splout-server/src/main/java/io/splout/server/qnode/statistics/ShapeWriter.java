package io.splout.server.qnode.statistics;

import io.splout.schema.SqlNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * Makes a {@link Shape} from the tokens of either dialect. Each value becomes {@code ?}, along with
 * its sign. In the list after IN, ARRAY or VALUES, an item that repeats the one before is left out.
 */
final class ShapeWriter {
  private static final String VALUE = "?";
  private static final Set<String> CONSTANTS = Set.of("null", "true", "false");

  /** A sign that follows one of these belongs to the value, and is no subtraction or addition. */
  private static final Set<String> BEFORE_OPERAND =
      Set.of(
          "( [ , = < > <= >= <> != + - * / % select where and or not is between when then else limit offset"
              .split(" "));

  private record Piece(String text, String folded, boolean afterSpace) {}

  /** The whole query, or the inside of a pair of brackets. Positions are indexes of pieces. */
  private static final class Level {
    boolean isList;
    int previousItem = -1;
    int item;
  }

  private final List<Piece> pieces = new ArrayList<>();
  private final Deque<Level> enclosing = new ArrayDeque<>();
  private Level level = new Level();
  private int previousEnd;

  void add(String sql, int start, int end, boolean isValue) {
    boolean afterSpace = start > previousEnd;
    previousEnd = end;
    if (isValue) {
      addValue(afterSpace);
      return;
    }
    String text = sql.substring(start, end);
    String folded = SqlNames.fold(text);
    // IS NULL and IS NOT NULL are operators, and hold no value.
    if (CONSTANTS.contains(folded) && !last(1).equals("is") && !last(1).equals("not")) {
      addValue(afterSpace);
    } else {
      followLists(folded);
      pieces.add(new Piece(text, folded, afterSpace));
    }
  }

  private void addValue(boolean afterSpace) {
    boolean signed =
        (last(1).equals("-") || last(1).equals("+")) && BEFORE_OPERAND.contains(last(2));
    boolean spaced = signed ? pieces.remove(pieces.size() - 1).afterSpace : afterSpace;
    pieces.add(new Piece(VALUE, VALUE, spaced));
  }

  /** Notes where lists and their items begin and end, before the token is added. */
  private void followLists(String token) {
    switch (token) {
      case "(", "[" -> {
        enclosing.push(level);
        level = new Level();
        beginItems(last(1).equals("in") || last(1).equals("array"));
      }
      case ")", "]" -> {
        endItem();
        level = enclosing.isEmpty() ? level : enclosing.pop();
      }
      case "," -> {
        endItem();
        level.item = pieces.size() + 1;
      }
      case "values" -> beginItems(true);
      case "select" -> beginItems(false);
      default -> {}
    }
  }

  private void beginItems(boolean isList) {
    level.isList = isList;
    level.previousItem = -1;
    level.item = pieces.size() + 1;
  }

  private void endItem() {
    if (level.isList && repeatsPreviousItem()) {
      pieces.subList(level.item - 1, pieces.size()).clear();
    } else {
      level.previousItem = level.item;
    }
  }

  private boolean repeatsPreviousItem() {
    int length = pieces.size() - level.item;
    if (level.previousItem < 0 || length != level.item - 1 - level.previousItem) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      if (!pieces.get(level.item + i).folded.equals(pieces.get(level.previousItem + i).folded)) {
        return false;
      }
    }
    return true;
  }

  private String last(int back) {
    return back > pieces.size() ? "" : pieces.get(pieces.size() - back).folded;
  }

  Shape finish() {
    endItem();
    StringBuilder text = new StringBuilder();
    StringBuilder folded = new StringBuilder();
    for (Piece piece : pieces) {
      text.append(piece.afterSpace && !text.isEmpty() ? " " : "").append(piece.text);
      folded.append(piece.folded).append(' ');
    }
    return new Shape(text.toString(), folded.toString());
  }
}
