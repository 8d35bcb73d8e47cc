package io.splout.hadoop.input.iceberg;

import io.splout.error.SploutException;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;

/**
 * Finds the defaults of the fields that were added after an ORC file was written. Iceberg's ORC
 * reader fails on such a field, unless it is given the value as a constant.
 */
final class OrcDefaults {
  private OrcDefaults() {}

  static Map<Integer, Object> of(Path file, Schema projection, Configuration conf)
      throws IOException {
    List<Types.NestedField> withDefault =
        TypeUtil.indexById(projection.asStruct()).values().stream()
            .filter(field -> field.initialDefault() != null)
            .toList();
    if (withDefault.isEmpty()) {
      return Map.of();
    }
    Set<String> present = new HashSet<>();
    try (Reader reader = OrcFile.createReader(file, OrcFile.readerOptions(conf))) {
      collectIds(reader.getSchema(), present);
    }
    if (present.isEmpty()) {
      throw SploutException.badInput(
          "%s is an imported ORC file, for which Splout cannot apply the default of '%s'. Compact the table with rewrite_data_files, or declare a 'schema' without that column."
              .formatted(file, withDefault.get(0).name()));
    }
    Map<Integer, Object> defaults = new HashMap<>();
    for (Types.NestedField field : withDefault) {
      if (!present.contains(String.valueOf(field.fieldId()))) {
        defaults.put(
            field.fieldId(),
            GenericDataUtil.internalToGeneric(field.type(), field.initialDefault()));
      }
    }
    return defaults;
  }

  private static void collectIds(TypeDescription type, Set<String> ids) {
    String id = type.getAttributeValue("iceberg.id");
    if (id != null) {
      ids.add(id);
    }
    if (type.getChildren() != null) {
      type.getChildren().forEach(child -> collectIds(child, ids));
    }
  }
}
