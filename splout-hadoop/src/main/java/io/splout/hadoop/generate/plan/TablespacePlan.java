package io.splout.hadoop.generate.plan;

import io.splout.hadoop.hook.PackedProcessor;
import io.splout.json.Json;
import io.splout.key.KeyType;
import io.splout.manifest.Sha256;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** All that a task needs to know of a tablespace. It travels to the tasks as JSON. */
public record TablespacePlan(
    String name, int partitions, List<TablePlan> tables, int maxBadRows, StatementEffects effects) {
  /** Gives the types of the partition fields. If scripts make all the keys, a key is one string. */
  public List<KeyType> keyTypes() {
    return tables.stream()
        .filter(table -> !table.key().isEmpty())
        .findFirst()
        .map(TablePlan::keyTypes)
        .orElse(List.of(KeyType.STRING));
  }

  public ShardScript script() {
    return new ShardScript(tables, effects.sharedTables().keySet());
  }

  /** Picks the inputs of the replicated tables, or those of the partitioned ones. */
  public List<TableInput> inputsOf(List<TableInput> inputs, boolean replicated) {
    return inputs.stream()
        .filter(input -> tables.get(input.table()).replicated() == replicated)
        .toList();
  }

  /** Gives a checksum of all that shapes the shards, apart from the rows and the partition map. */
  public String definitionSha256() {
    List<Object> parts = new ArrayList<>();
    for (TablePlan table : tables) {
      PackedProcessor processor = table.hooks().processor();
      parts.add(
          Arrays.asList(
              table.name(),
              table.schema().toString(),
              table.key(),
              table.order().toString(),
              table.indexes().toString(),
              table.search(),
              table.statements().all().toList(),
              table.hooks().partitionScript(),
              processor == null ? null : processor.classNames()));
    }
    return Sha256.of(Json.write(parts));
  }

  /** The classes of the record processors, whose jars a cluster's tasks need. */
  public Class<?>[] userClasses() {
    return tables.stream()
        .flatMap(table -> Stream.ofNullable(table.hooks().processor()))
        .flatMap(processor -> processor.classes().stream())
        .toArray(Class<?>[]::new);
  }

  /**
   * Tells whether each of a table's rows is certain to be in the shard that its partition fields
   * name. A script or a statement could have put it elsewhere.
   */
  public boolean proven(TablePlan planned) {
    return planned.hooks().partitionScript() == null && !effects.mayChange(planned);
  }
}
