package io.splout.hadoop.update;

import io.splout.error.SploutException;
import io.splout.hadoop.generate.plan.TableChange;
import java.util.List;

/**
 * One change of an update, as its user gives it.
 *
 * @param path a file, a folder or a glob
 * @param by the columns on which rows match. If it is empty, they match on the partition key.
 */
public record Change(TableChange.Kind kind, String table, String path, List<String> by) {
  SploutException refusal(String problem) {
    return SploutException.badInput("%s %s=%s: %s".formatted(kind.flag(), table, path, problem));
  }
}
