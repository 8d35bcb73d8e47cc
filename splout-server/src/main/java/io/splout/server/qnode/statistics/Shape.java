package io.splout.server.qnode.statistics;

import io.splout.schema.SqlNames;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.postgres.syntax.PgText;
import io.splout.server.sql.postgres.syntax.PgToken;
import io.splout.server.sql.syntax.QueryText;
import io.splout.server.sql.syntax.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A caller's SQL without its values and comments. Two queries have equal shapes if they differ only
 * in those, in the lengths of their lists, in spaces, or in the case of their words.
 */
public final class Shape {
  private static final int MAX_LENGTH = 2000;

  private final String text;
  private final String folded;
  private final int hash;

  /**
   * @param folded the same tokens in lower case, with one space after each
   */
  Shape(String text, String folded) {
    this.text = text.length() > MAX_LENGTH ? start(text) + " …" : text;
    this.folded = start(folded);
    // This covers the whole text, so long queries that differ only in their ends are kept apart.
    hash = folded.hashCode();
  }

  private static String start(String text) {
    if (text.length() <= MAX_LENGTH) {
      return text;
    }
    boolean splitsPair = Character.isLowSurrogate(text.charAt(MAX_LENGTH));
    return text.substring(0, splitsPair ? MAX_LENGTH - 1 : MAX_LENGTH);
  }

  /** Returns the shape of a query in SQLite's SQL. */
  public static Shape of(QueryText query, TablespaceSchema schema) {
    List<Token> tokens = query.tokens();
    Set<String> names =
        tokens.stream().anyMatch(Shape::isDoubleQuoted) ? names(tokens, schema) : Set.of();
    ShapeWriter writer = new ShapeWriter();
    for (Token token : tokens) {
      boolean isValue =
          switch (token.kind()) {
            case STRING, NUMBER, BLOB, PLACEHOLDER -> true;
            // SQLite takes a text in double quotes for a string if nothing has that name.
            case QUOTED_NAME ->
                isDoubleQuoted(token) && !names.contains(SqlNames.fold(token.unquoted()));
            case WORD, SYMBOL -> false;
          };
      writer.add(query.sql(), token.start(), token.end(), isValue);
    }
    return writer.finish();
  }

  /** Returns the shape of a query in PostgreSQL's SQL. */
  public static Shape of(PgText query) {
    ShapeWriter writer = new ShapeWriter();
    for (PgToken token : query.tokens()) {
      PgToken.Kind kind = token.kind();
      if (kind != PgToken.Kind.END) {
        boolean isValue =
            kind == PgToken.Kind.STRING
                || kind == PgToken.Kind.NUMBER
                || kind == PgToken.Kind.PARAMETER;
        writer.add(query.sql(), token.start(), token.end(), isValue);
      }
    }
    return writer.finish();
  }

  private static boolean isDoubleQuoted(Token token) {
    return token.sql().charAt(token.start()) == '"';
  }

  /** Returns the names of the schema, and those that stand where a query can have no string. */
  private static Set<String> names(List<Token> tokens, TablespaceSchema schema) {
    List<String> relations = new ArrayList<>(schema.viewNames());
    schema.tables().forEach(table -> relations.add(table.name()));
    Set<String> names = new HashSet<>();
    for (String relation : relations) {
      names.add(SqlNames.fold(relation));
      schema.columnsOf(relation).keySet().forEach(column -> names.add(SqlNames.fold(column)));
    }
    for (int i = 1; i < tokens.size(); i++) {
      Token before = tokens.get(i - 1);
      if (isDoubleQuoted(tokens.get(i))
          && (before.is('.')
              || before.text().equalsIgnoreCase("as")
              || before.text().equalsIgnoreCase("with")
              || (i + 1 < tokens.size() && tokens.get(i + 1).is('.')))) {
        names.add(SqlNames.fold(tokens.get(i).unquoted()));
      }
    }
    return names;
  }

  String text() {
    return text;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Shape shape && hash == shape.hash && folded.equals(shape.folded);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
