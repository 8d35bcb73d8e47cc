package io.splout.hadoop.input.delta;

import io.splout.error.SploutException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Finds a table's fields in one data file, by field id or by physical name. */
final class StoredFields {
  private final Path file;
  private final List<String> columns;

  /** Each id occurs once in a table, however deeply its field is nested. */
  private final Map<Integer, String> namesById = new HashMap<>();

  StoredFields(Path file, GroupType schema) {
    this.file = file;
    columns = schema.getFields().stream().map(Type::getName).toList();
    noteIds(schema);
  }

  private void noteIds(GroupType group) {
    for (Type field : group.getFields()) {
      if (field.getId() != null) {
        namesById.put(field.getId().intValue(), field.getName());
      }
      if (!field.isPrimitive()) {
        noteIds(field.asGroupType());
      }
    }
  }

  /** Gives the file's name for a column, or null if the column was added after the file. */
  @Nullable String columnName(DeltaField column) {
    return nameAmong(columns, column);
  }

  /** Picks a field's name from those of a stored struct. As in Spark, case does not matter. */
  @Nullable String nameAmong(Collection<?> names, DeltaField field) {
    if (field.id() != null) {
      if (namesById.isEmpty()) {
        throw SploutException.badInput(
            "%s has no field ids, but its Delta Lake table maps columns by id. Write the file again."
                .formatted(file));
      }
      return namesById.get(field.id());
    }
    if (names.contains(field.physicalName())) {
      return field.physicalName();
    }
    for (Object name : names) {
      if (field.physicalName().equalsIgnoreCase(name.toString())) {
        return name.toString();
      }
    }
    return null;
  }
}
