package io.splout.server.sql.bind;

import io.splout.manifest.Manifest;
import io.splout.schema.SqlNames;
import io.splout.server.sql.syntax.Join;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One use of a table, a subquery or a table-valued function in a FROM clause. */
public final class Source {
  /** The start of the names that the binder gives to sources. */
  static final String GENERATED_NAME = "splout_";

  public enum Kind {
    /** A table that the manifest describes, or its search table. */
    TABLE,
    /** A subquery, a common table expression or a view. */
    DERIVED,
    /** The use of a recursive common table expression inside itself. */
    RECURSION,
    /** A function such as {@code json_each}, whose rows depend on its arguments alone. */
    FUNCTION,
    /** One of SQLite's tables that describe the schema. */
    CATALOG,
    /**
     * Anything else, such as a table that a statement made. Only the shards know its columns, or
     * whether it exists.
     */
    UNDECLARED
  }

  private final Kind kind;
  private final String name;
  private final Join.Type joinType;
  private final List<Field> fields = new ArrayList<>();
  private final Map<String, Field> fieldsByName = new HashMap<>();
  private final Map<Field, Field> shared = new LinkedHashMap<>();

  /** The fields that {@code *} leaves out. */
  final Set<Field> hidden = new HashSet<>();

  /** The names by which a column of this source can be qualified, in lower case. */
  final Set<String> qualifiers = new HashSet<>();

  /** For a search table, this is the table that it indexes. */
  Manifest.@Nullable Table table;

  List<Field> key = List.of();
  boolean isSearchTable;

  /** Only a search table and the table that it indexes have a field for their rowid. */
  @Nullable Field rowId;

  @Nullable Relation derived;

  /** Whether it may have columns besides its {@link #fields}. */
  boolean open;

  /** Whether it is a view or a filtered table, which are printed as subqueries. */
  boolean isInlined;

  /** Whether it stands for the rows of a table that pass a customer's filter. */
  boolean isFiltered;

  Source(Kind kind, String name, Join.Type joinType) {
    this.kind = kind;
    this.name = name;
    this.joinType = joinType;
    qualifiers.add(SqlNames.fold(name));
  }

  /** Adds a column. As in SQLite, a repeated name becomes {@code name:1}, {@code name:2}, etc. */
  Field add(String column, ValueType type, @Nullable String affinity) {
    String unique = column;
    if (field(unique) != null) {
      String stem = column.replaceFirst(":[0-9]*$", "") + ":";
      // SQLite numbers further repeats at random, so no query can name them.
      for (int i = 1; field(unique) != null; i++) {
        unique = stem + (i <= 4 ? i : fields.size() + i);
      }
    }
    Field field = new Field(this, unique, type, affinity);
    fields.add(field);
    fieldsByName.put(SqlNames.fold(unique), field);
    return field;
  }

  void share(Field own, Field earlier) {
    shared.put(own, earlier);
  }

  public Kind kind() {
    return kind;
  }

  /** Returns its alias, or else its own name. */
  public String name() {
    return name;
  }

  public Join.Type joinType() {
    return joinType;
  }

  public List<Field> fields() {
    return Collections.unmodifiableList(fields);
  }

  /** Tells whether it may have columns besides its {@link #fields}. */
  public boolean hasUnknownFields() {
    return open;
  }

  public @Nullable Field field(String column) {
    return fieldsByName.get(SqlNames.fold(column));
  }

  /** Returns the fields that USING or NATURAL joins on, each with the earlier source's field. */
  public Map<Field, Field> shared() {
    return Collections.unmodifiableMap(shared);
  }

  public Manifest.@Nullable Table table() {
    return table;
  }

  /**
   * Returns the fields of a partitioned table's key in order, and none for any other source. A
   * search table's rows have the key of the rows that they index, though no SQL can name it.
   */
  public List<Field> key() {
    return key;
  }

  public boolean isSearchTable() {
    return isSearchTable;
  }

  public @Nullable Relation derived() {
    return derived;
  }
}
