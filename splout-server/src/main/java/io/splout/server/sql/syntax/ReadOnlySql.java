package io.splout.server.sql.syntax;

import java.util.List;

/**
 * The text of one statement that has passed the {@link ReadOnlyCheck}. SQLite is given nothing else
 * to run. It also carries what the scheduler needs to know of the statement, worked out once.
 */
public final class ReadOnlySql {
  /** These make a huge value from short arguments, in one step that nothing can interrupt. */
  private static final List<String> INFLATING_FUNCTIONS =
      List.of(
          "zeroblob",
          "randomblob",
          "printf",
          "format",
          "replace",
          "replicate",
          "padl",
          "padr",
          "padc");

  private final String text;
  private final int shapeHash;
  private final int valuesAtOnce;
  private final boolean inflates;

  private ReadOnlySql(QueryText query) {
    List<Token> tokens = query.tokens();
    text = query.sql().substring(tokens.get(0).start());
    int hash = 0;
    int values = 1;
    boolean inflating = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      hash = hash * 31 + (token.isLiteral() ? 0 : token.text().hashCode());
      if (i > 0) {
        Token before = tokens.get(i - 1);
        values += holdsAnotherValue(before, token) ? 1 : 0;
        inflating |= token.is('(') && before.namesAnyOf(INFLATING_FUNCTIONS);
      }
    }
    shapeHash = hash;
    valuesAtOnce = values;
    inflates = inflating;
  }

  /** Fails with a {@link SploutException} unless the SQL is one statement that can only read. */
  public static ReadOnlySql of(String sql) {
    QueryText query = QueryText.of(sql);
    ReadOnlyCheck.require(query);
    return new ReadOnlySql(query);
  }

  /** Tells whether the two tokens start a call, a further item of a list or a concatenation. */
  private static boolean holdsAnotherValue(Token before, Token token) {
    return (token.is('(') && isName(before))
        || (before.is(',') && isName(token))
        || (before.is('|') && token.is('|'));
  }

  private static boolean isName(Token token) {
    return token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.QUOTED_NAME;
  }

  public String text() {
    return text;
  }

  /** Returns a hash that is the same for statements that differ only in their literals. */
  public int shapeHash() {
    return shapeHash;
  }

  /** Estimates how many values SQLite holds at once, from the calls, concatenations and lists. */
  public int valuesAtOnce() {
    return valuesAtOnce;
  }

  /** Tells whether it calls a function that can keep SQLite long in a single step. */
  public boolean mayMakeLargeValues() {
    return inflates;
  }

  @Override
  public String toString() {
    return text;
  }
}
