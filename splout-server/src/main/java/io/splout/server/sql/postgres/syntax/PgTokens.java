package io.splout.server.sql.postgres.syntax;

import io.splout.server.sql.postgres.syntax.PgToken.Kind;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A parser's place in the tokens of one statement. */
public final class PgTokens {
  /** The keywords that cannot name a table or a column unless they are quoted. */
  private static final Set<String> RESERVED =
      Set.of(
          """
          all analyse analyze and any array as asc asymmetric authorization binary both case cast
          check collate collation column concurrently constraint create cross current_catalog
          current_date current_role current_schema current_time current_timestamp current_user
          default deferrable desc distinct do else end except false fetch for foreign freeze from
          full grant group having ilike in initially inner intersect into is isnull join lateral
          leading left like limit localtime localtimestamp natural not notnull null offset on only
          or order outer overlaps placing primary references returning right select session_user
          similar some symmetric table tablesample then to trailing true union unique user using
          variadic verbose when where window with"""
              .split("\\s+"));

  private final PgText text;
  private int index;

  public PgTokens(PgText text) {
    this.text = text;
  }

  public static Set<String> reserved() {
    return RESERVED;
  }

  public static boolean isReserved(String word) {
    return RESERVED.contains(word);
  }

  /** Returns the token at this distance ahead, or the end. */
  public PgToken peek(int distance) {
    return text.tokens().get(Math.min(index + distance, text.tokens().size() - 1));
  }

  public PgToken token() {
    return peek(0);
  }

  public String symbol() {
    return token().symbol();
  }

  public int position() {
    return token().start();
  }

  public boolean atEnd() {
    return token().kind() == Kind.END;
  }

  /** Tells whether these keywords or symbols come next. */
  public boolean at(String... symbols) {
    for (int i = 0; i < symbols.length; i++) {
      if (!peek(i).symbol().equals(symbols[i])) {
        return false;
      }
    }
    return true;
  }

  /** Moves past these keywords or symbols if all of them come next, and tells whether they did. */
  public boolean accept(String... symbols) {
    boolean found = at(symbols);
    index += found ? symbols.length : 0;
    return found;
  }

  public void expect(String... symbols) {
    for (String symbol : symbols) {
      if (!accept(symbol)) {
        throw unexpected();
      }
    }
  }

  public void expectEnd() {
    if (!atEnd()) {
      throw unexpected();
    }
  }

  public PgToken next() {
    if (atEnd()) {
      throw unexpected();
    }
    return text.tokens().get(index++);
  }

  public boolean atName() {
    return token().kind() == Kind.QUOTED_NAME
        || (token().kind() == Kind.WORD && !isReserved(token().text()));
  }

  public String name() {
    if (!atName()) {
      throw unexpected();
    }
    return next().text();
  }

  /** Reads a name in a place where any keyword may be one, such as after AS or a dot. */
  public String label() {
    return token().kind() == Kind.WORD ? next().text() : name();
  }

  /** Reads one or more items with commas between them. */
  public <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  /** Reads a {@link #list} in brackets. */
  public <T> List<T> bracketed(Supplier<T> item) {
    expect("(");
    List<T> items = list(item);
    expect(")");
    return items;
  }

  /** Returns what is left as a statement of its own, such as the query of a DECLARE. */
  public PgText rest() {
    return new PgText(text.sql(), text.tokens().subList(index, text.tokens().size()));
  }

  public PgError unexpected() {
    String place =
        atEnd()
            ? "at end of input"
            : "at or near \"%.40s\"".formatted(text.sql().substring(position(), token().end()));
    return new PgError(SqlState.SYNTAX_ERROR, "syntax error " + place, position());
  }
}
