package io.splout.hadoop.input.parquet;

import io.splout.hadoop.input.ReadErrors;
import io.splout.hadoop.input.WriterCalendar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.VariantLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Assembles each Parquet record into an array of Java values, with lists and maps for nested
 * fields.
 */
final class ParquetRows extends RecordMaterializer<@Nullable Object[]> {
  private interface Sink {
    void accept(@Nullable Object value);
  }

  private final Path file;
  private final WriterCalendar calendar;
  private final Group root;

  ParquetRows(Path file, GroupType schema, WriterCalendar calendar) {
    this.file = file;
    this.calendar = calendar;
    root = new Group(schema, this::converter, values -> {});
  }

  @Override
  public @Nullable Object[] getCurrentRecord() {
    return root.values;
  }

  @Override
  public GroupConverter getRootConverter() {
    return root;
  }

  private Converter converter(Type type, Sink sink) {
    if (type.isPrimitive()) {
      return new Leaf(ParquetLeaf.of(type.asPrimitiveType(), calendar).decoder(), sink);
    }
    GroupType group = type.asGroupType();
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    if (logical instanceof VariantLogicalTypeAnnotation) {
      throw ReadErrors.variant("%s: '%s'".formatted(file, group.getName()));
    }
    if (wrapsRepeated(group) && logical instanceof ListLogicalTypeAnnotation) {
      return new Group(
          group, (item, items) -> element(group, item, items), list -> sink.accept(list[0]));
    }
    if (wrapsRepeated(group)
        && (logical instanceof MapLogicalTypeAnnotation
            || logical instanceof MapKeyValueTypeAnnotation)) {
      return new Group(
          group,
          (pair, pairs) -> new Group(pair.asGroupType(), this::converter, pairs::accept),
          pairs -> sink.accept(map((List<?>) Objects.requireNonNull(pairs[0]))));
    }
    return new Group(group, this::converter, values -> sink.accept(struct(group, values)));
  }

  private static boolean wrapsRepeated(GroupType group) {
    return group.getFieldCount() == 1 && group.getType(0).isRepetition(Type.Repetition.REPEATED);
  }

  /**
   * Returns the converter for a list's elements. The standard encoding wraps each element in a
   * repeated group, but in the older encodings the repeated field is itself the element.
   */
  private Converter element(GroupType list, Type repeated, Sink sink) {
    if (repeated.isPrimitive()
        || repeated.asGroupType().getFieldCount() > 1
        || wrapsRepeated(repeated.asGroupType())
        || repeated.getName().equals("array")
        || repeated.getName().equals(list.getName() + "_tuple")) {
      return converter(repeated, sink);
    }
    return new Group(repeated.asGroupType(), this::converter, only -> sink.accept(only[0]));
  }

  private static Map<Object, @Nullable Object> map(List<?> pairs) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Object each : pairs) {
      Object[] pair = (Object[]) each;
      map.put(pair[0], pair.length > 1 ? pair[1] : null);
    }
    return map;
  }

  private static Map<String, @Nullable Object> struct(GroupType type, @Nullable Object[] values) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      members.put(type.getFieldName(i), values[i]);
    }
    return members;
  }

  /** Collects one value for each field of a group. The value of a repeated field is a list. */
  private static final class Group extends GroupConverter {
    private final Converter[] fields;
    private final int[] repeated;
    private final Consumer<@Nullable Object[]> finished;
    private @Nullable Object[] values = {};

    Group(
        GroupType type,
        BiFunction<Type, Sink, Converter> converters,
        Consumer<@Nullable Object[]> finished) {
      this.finished = finished;
      fields = new Converter[type.getFieldCount()];
      List<Integer> lists = new ArrayList<>();
      for (int i = 0; i < fields.length; i++) {
        int field = i;
        Sink sink = value -> values[field] = value;
        if (type.getType(i).isRepetition(Type.Repetition.REPEATED)) {
          lists.add(i);
          sink = value -> list(field).add(value);
        }
        fields[i] = converters.apply(type.getType(i), sink);
      }
      repeated = lists.stream().mapToInt(Integer::intValue).toArray();
    }

    @SuppressWarnings("unchecked")
    private List<@Nullable Object> list(int field) {
      return (List<@Nullable Object>) Objects.requireNonNull(values[field]);
    }

    @Override
    public Converter getConverter(int field) {
      return fields[field];
    }

    @Override
    public void start() {
      values = new Object[fields.length];
      for (int field : repeated) {
        values[field] = new ArrayList<>();
      }
    }

    @Override
    public void end() {
      finished.accept(values);
    }
  }

  private static final class Leaf extends PrimitiveConverter {
    private final UnaryOperator<Object> decoder;
    private final Sink sink;

    Leaf(UnaryOperator<Object> decoder, Sink sink) {
      this.decoder = decoder;
      this.sink = sink;
    }

    @Override
    public void addBinary(Binary value) {
      sink.accept(decoder.apply(value.getBytes()));
    }

    @Override
    public void addBoolean(boolean value) {
      sink.accept(decoder.apply(value));
    }

    @Override
    public void addDouble(double value) {
      sink.accept(decoder.apply(value));
    }

    @Override
    public void addFloat(float value) {
      sink.accept(decoder.apply(value));
    }

    @Override
    public void addInt(int value) {
      sink.accept(decoder.apply(value));
    }

    @Override
    public void addLong(long value) {
      sink.accept(decoder.apply(value));
    }
  }
}
