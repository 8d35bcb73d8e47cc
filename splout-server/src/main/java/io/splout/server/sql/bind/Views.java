package io.splout.server.sql.bind;

import io.splout.error.SploutException;
import io.splout.manifest.Manifest;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Parser;
import io.splout.server.sql.syntax.QueryText;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.Token;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a view of the manifest into the subquery that can stand in its place. */
final class Views {
  private static final String BODY = Source.GENERATED_NAME + "view";

  /**
   * A view that the QNode understands.
   *
   * @param subquery a query with the view's rows and column names
   */
  record Usable(String name, Select subquery, Map<String, ValueType> columns) {}

  private Views() {}

  /**
   * Returns null if the view cannot be bound or reads a table whose columns are not all known. The
   * shards then read the view by its name.
   */
  static @Nullable Usable read(Manifest.View view, TablespaceSchema schema) {
    try {
      List<Token> tokens =
          QueryText.of(view.sql()).tokens().stream()
              .dropWhile(token -> !token.text().equalsIgnoreCase("as"))
              .toList();
      if (tokens.size() < 2 || tokens.stream().anyMatch(t -> t.kind() == Token.Kind.PLACEHOLDER)) {
        return null;
      }
      Select body = Parser.parse(tokens.subList(1, tokens.size())).select();
      Relation rows = Binder.bindView(body, tokens.size(), schema);
      if (rows == null || rows.hasUnknownOutputs() || rows.width() != view.columns().size()) {
        return null;
      }
      List<String> names = rows.first().outputs.stream().map(Output::name).toList();
      Map<String, ValueType> columns = new LinkedHashMap<>();
      view.columns().forEach(column -> columns.put(column, rows.type(columns.size())));
      Select subquery = names.equals(view.columns()) ? body : renamed(body, view.columns());
      return new Usable(view.name(), subquery, columns);
    } catch (SploutException e) {
      return null;
    }
  }

  /** New aliases could change what the body's own clauses mean, so a WITH names the columns. */
  private static Select renamed(Select body, List<String> columns) {
    List<Identifier> names = columns.stream().map(Identifier::of).toList();
    return Select.allFrom(Join.Named.of(BODY))
        .withCtes(List.of(new Select.Cte(Identifier.of(BODY), names, null, body)));
  }
}
