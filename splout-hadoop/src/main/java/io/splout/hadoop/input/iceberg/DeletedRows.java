package io.splout.hadoop.input.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.InputFile;

/**
 * Makes the filters that drop a data file's deleted rows. One delete file often applies to many
 * data files, so those that were read last are kept, up to a share of the heap.
 */
final class DeletedRows {
  private static final int SHARES_OF_HEAP = 32;

  private record Loaded(Object deletes, int bytes) {}

  private final HadoopFiles files;
  private final long budget =
      Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / SHARES_OF_HEAP);
  private final Cache<String, Loaded> cache;

  DeletedRows(HadoopFiles files) {
    this.files = files;
    cache =
        Caffeine.newBuilder()
            .maximumWeight(budget)
            .<String, Loaded>weigher((key, loaded) -> loaded.bytes)
            .softValues()
            .build();
  }

  /** {@code columns} must have every field that the file's equality deletes compare. */
  DeleteFilter<Record> filter(TableFile file, Schema columns) {
    List<DeleteFile> deletes =
        file.deletes().stream().map(each -> each.applyingTo(file.location())).toList();
    return new Filter(file.location(), deletes, columns);
  }

  private final class Filter extends DeleteFilter<Record> {
    private final InternalRecordWrapper wrapper;

    Filter(String location, List<DeleteFile> deletes, Schema columns) {
      super(location, deletes, columns, columns);
      wrapper = new InternalRecordWrapper(requiredSchema().asStruct());
    }

    @Override
    protected StructLike asStructLike(Record row) {
      return wrapper.wrap(row);
    }

    @Override
    protected InputFile getInputFile(String location) {
      return files.newInputFile(location);
    }

    @Override
    protected DeleteLoader newDeleteLoader() {
      // Equality deletes are kept with their columns in the order of this filter's schema.
      String layout =
          requiredSchema().columns().stream().map(field -> field.fieldId()).toList().toString();
      return new Loader(hasEqDeletes() ? layout : "");
    }
  }

  private final class Loader extends BaseDeleteLoader {
    private final String layout;

    Loader(String layout) {
      super(file -> files.newInputFile(file.location()));
      this.layout = layout;
    }

    @Override
    protected boolean canCache(long bytes) {
      return bytes < budget;
    }

    @Override
    @SuppressWarnings("unchecked")
    protected <V> V getOrLoad(String key, Supplier<V> load, long bytes) {
      return (V) cache.get(layout + key, absent -> new Loaded(load.get(), (int) bytes)).deletes;
    }
  }
}
