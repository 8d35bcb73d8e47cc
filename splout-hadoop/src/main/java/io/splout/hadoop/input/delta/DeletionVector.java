package io.splout.hadoop.input.delta;

import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorStoredBitmap;
import java.io.IOException;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Says, in the log's own terms, where the positions of a data file's deleted rows are kept. */
record DeletionVector(
    String storageType,
    String pathOrInlineDv,
    @Nullable Integer offset,
    int sizeInBytes,
    long cardinality) {
  static @Nullable DeletionVector of(@Nullable DeletionVectorDescriptor logged) {
    return logged == null
        ? null
        : new DeletionVector(
            logged.getStorageType(),
            logged.getPathOrInlineDv(),
            logged.getOffset().orElse(null),
            logged.getSizeInBytes(),
            logged.getCardinality());
  }

  /** Gives the file that holds the positions, unless they are in the log itself. */
  Optional<String> file(String tableFolder) {
    DeletionVectorDescriptor logged = descriptor();
    return logged.isOnDisk() ? Optional.of(logged.getAbsolutePath(tableFolder)) : Optional.empty();
  }

  /** Loads the vector, as a test of whether the row at a position is deleted. */
  LongPredicate load(String tableFolder, Configuration conf) throws IOException {
    return new DeletionVectorStoredBitmap(descriptor(), Optional.of(tableFolder))
            .load(DefaultEngine.create(conf).getFileSystemClient())
        ::contains;
  }

  private DeletionVectorDescriptor descriptor() {
    return new DeletionVectorDescriptor(
        storageType, pathOrInlineDv, Optional.ofNullable(offset), sizeInBytes, cardinality);
  }
}
