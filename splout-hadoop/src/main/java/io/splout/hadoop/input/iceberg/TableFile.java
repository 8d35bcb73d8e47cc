package io.splout.hadoop.input.iceberg;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * A data file, with all that a task needs to read its rows. Iceberg's own JSON for a scan task
 * repeats the table's schema, which is too much for thousands of splits.
 *
 * @param location the file's name in the table's metadata, by which position deletes refer to it
 * @param path where Hadoop finds the file
 * @param rowGroups how many row groups or stripes the file has, or 0 if the metadata does not say
 */
record TableFile(
    String location,
    String path,
    FileFormat format,
    long bytes,
    int rowGroups,
    List<PartitionValue> partition,
    List<Deletes> deletes) {

  /** The value of an identity partition's column, in Iceberg's binary form and then in Base64. */
  record PartitionValue(int fieldId, @Nullable String value) {}

  /** Where a deletion vector lies in its Puffin file. */
  record Vector(long offset, long bytes) {}

  /** A file of deletes. It deletes by position unless it has {@code equalityIds}. */
  record Deletes(
      String path,
      FileFormat format,
      long bytes,
      long rows,
      List<Integer> equalityIds,
      @Nullable Vector vector) {
    static Deletes of(DeleteFile file, HadoopFiles files) {
      return new Deletes(
          files.qualified(file.location()),
          file.format(),
          file.fileSizeInBytes(),
          file.recordCount(),
          file.content() == FileContent.EQUALITY_DELETES ? file.equalityFieldIds() : List.of(),
          file.format() == FileFormat.PUFFIN
              ? new Vector(file.contentOffset(), file.contentSizeInBytes())
              : null);
    }

    DeleteFile applyingTo(String dataFile) {
      FileMetadata.Builder file =
          FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
              .withPath(path)
              .withFormat(format)
              .withFileSizeInBytes(bytes)
              .withRecordCount(rows);
      if (vector != null) {
        file.withContentOffset(vector.offset)
            .withContentSizeInBytes(vector.bytes)
            .withReferencedDataFile(dataFile);
      }
      return equalityIds.isEmpty()
          ? file.ofPositionDeletes().build()
          : file.ofEqualityDeletes(equalityIds.stream().mapToInt(id -> id).toArray()).build();
    }
  }

  static TableFile of(FileScanTask task, Schema schema, HadoopFiles files) {
    List<PartitionValue> partition = new ArrayList<>();
    List<PartitionField> fields = task.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      int id = fields.get(i).sourceId();
      Type type = schema.findType(id);
      if (fields.get(i).transform().isIdentity() && type != null) {
        Object value = task.file().partition().get(i, Object.class);
        partition.add(new PartitionValue(id, value == null ? null : encode(type, value)));
      }
    }
    return new TableFile(
        task.file().location(),
        files.qualified(task.file().location()),
        task.file().format(),
        task.file().fileSizeInBytes(),
        Objects.requireNonNullElse(task.file().splitOffsets(), List.of()).size(),
        partition,
        task.deletes().stream().map(file -> Deletes.of(file, files)).toList());
  }

  /** The value may have the type that its column had before it was widened, or the one after. */
  private static String encode(Type type, Object value) {
    Object typed =
        switch (type.typeId()) {
          case INTEGER -> Integer.valueOf(((Number) value).intValue());
          case LONG -> Long.valueOf(((Number) value).longValue());
          case FLOAT -> Float.valueOf(((Number) value).floatValue());
          case DOUBLE -> Double.valueOf(((Number) value).doubleValue());
          default -> value;
        };
    return Base64.getEncoder()
        .encodeToString(ByteBuffers.toByteArray(Conversions.toByteBuffer(type, typed)));
  }

  /** Gives the partition's values by their field ids, as Iceberg's readers take them. */
  Map<Integer, @Nullable Object> constants(Schema schema) {
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    for (PartitionValue column : partition) {
      Type type = schema.findType(column.fieldId);
      ByteBuffer bytes =
          column.value == null ? null : ByteBuffer.wrap(Base64.getDecoder().decode(column.value));
      constants.put(
          column.fieldId,
          GenericDataUtil.internalToGeneric(type, Conversions.fromByteBuffer(type, bytes)));
    }
    return constants;
  }
}
