package io.splout.hadoop.generate.job;

import io.splout.hadoop.generate.plan.RowEncoder;
import io.splout.hadoop.generate.plan.TableInput;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.plan.UpdatePlan;
import io.splout.hadoop.generate.shard.ChangeFinder;
import io.splout.hadoop.generate.shard.ShardRewriter;
import io.splout.hadoop.generate.shard.ShardWriter;
import io.splout.hadoop.generate.shard.TableTally;
import io.splout.hadoop.input.Split;
import io.splout.hadoop.input.SplitReader;
import io.splout.hadoop.row.sort.SortKey;
import io.splout.manifest.Manifest;
import io.splout.manifest.ShardChanges;
import io.splout.manifest.TablespaceLayout;
import io.splout.schema.SqlNames;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.sqlite.SQLiteConfig;

/**
 * Makes the files of replicate-all tables. They are small, so the client does it, and changing one
 * needs no job.
 */
public final class ReplicatedTables implements AutoCloseable {
  /** A table's finished file, and what it holds. */
  public record Written(Manifest.TableFile file, TableTally tally) {}

  private final Configuration conf;
  private final TablespacePlan plan;
  private final WorkFolder work;
  private final Rejects.Part rejects;

  public ReplicatedTables(Configuration conf, TablespacePlan plan, WorkFolder work) {
    this.conf = conf;
    this.plan = plan;
    this.work = work;
    rejects = work.rejects.part(Rejects.CLIENT_BATCH, null);
  }

  /**
   * Writes a file for each shared table, and leaves for the job the rows that the shards need.
   * Returns the files by their tables' positions in the plan.
   */
  public Map<Integer, Written> build(List<TableInput> inputs)
      throws IOException, InterruptedException {
    ReplicatedRows rows = new ReplicatedRows(conf, plan);
    for (TableInput input : inputs) {
      read(plan, input, row -> rows.add(input.table(), row));
    }
    rejects.commit();
    boolean derivesRows = plan.script().derivingStep().isPresent();
    List<byte[]> forShards = new ArrayList<>();
    Map<Integer, Written> written = new HashMap<>();
    for (int table = 0; table < plan.tables().size(); table++) {
      boolean shared = plan.effects().isShared(plan.tables().get(table));
      if (shared) {
        written.put(table, write(table, written.size(), rows.of(table)));
      }
      if (!shared || derivesRows) {
        forShards.addAll(rows.of(table));
      }
    }
    if (!forShards.isEmpty()) {
      ShippedRows.write(conf, work.path(), forShards);
    }
    return written;
  }

  /**
   * Applies an update's changes to the shared tables, and returns the new file of each that
   * changes. A file is written anew, so that its rows lie as a full build would lay them.
   */
  public Map<Integer, Written> update(
      UpdatePlan update,
      List<TableInput> inputs,
      Manifest present,
      Consumer<ChangeFinder.Difference> onChange)
      throws IOException, InterruptedException {
    Map<Integer, Written> written = new HashMap<>();
    try (ScratchFile incoming = scratchFile();
        ScratchFile copy = scratchFile();
        ScratchFile changes = scratchFile()) {
      ShardWriter staged = stage(update, inputs, incoming);
      for (int table : update.changedTables(true)) {
        Manifest.TableFile file = Objects.requireNonNull(present.tables().get(table).file());
        Path source =
            new Path(
                new Path(update.folder(), TablespaceLayout.STORE),
                TablespaceLayout.tableFile(file.number()));
        copy.fetch(work.fileSystem, source, file.sha256());
        List<ChangeFinder.Difference> differences =
            ChangeFinder.find(
                update, List.of(table), copy.file(), staged, changes.file(), () -> {});
        if (!differences.isEmpty()) {
          ShardRewriter.apply(plan, copy.file(), changes.file(), differences, () -> {});
          written.put(table, write(table, file.number(), readBack(table, copy.file())));
          differences.forEach(onChange);
        }
        Files.delete(changes.file().toPath());
      }
    } catch (SQLException e) {
      throw new IOException("Cannot change a replicate-all table: " + e.getMessage(), e);
    }
    return written;
  }

  private ShardWriter stage(UpdatePlan update, List<TableInput> inputs, ScratchFile file)
      throws IOException, InterruptedException, SQLException {
    ReplicatedRows rows = new ReplicatedRows(conf, update.incoming());
    for (TableInput input : inputs) {
      read(update.incoming(), input, row -> rows.add(input.table(), row));
    }
    rejects.commit();
    ShardWriter writer = new ShardWriter(file.file(), update.incoming(), () -> {});
    fill(writer, inputs.stream().flatMap(input -> rows.of(input.table()).stream()).toList());
    return writer;
  }

  private void read(TablespacePlan tables, TableInput input, Consumer<SortKey> sink)
      throws IOException, InterruptedException {
    RowEncoder encoder = new RowEncoder(tables, input.table());
    SplitReader splits = input.source().readerFactory().create(conf);
    for (Split split : input.source().splits(Long.MAX_VALUE)) {
      try (AcceptedRows reader = new AcceptedRows(splits, split, encoder, rejects, () -> {})) {
        while (reader.next()) {
          sink.accept(encoder.encode());
        }
        work.count(reader.missingNumbers(), 0);
      }
    }
    work.count(0, encoder.dropped());
  }

  private List<byte[]> readBack(int table, File file) throws SQLException {
    TablePlan planned = plan.tables().get(table);
    ReplicatedRows rows = new ReplicatedRows(conf, plan);
    RowEncoder encoder = new RowEncoder(plan, table);
    String sql =
        "SELECT * FROM %s ORDER BY %s"
            .formatted(
                SqlNames.quote(planned.name()), ShardChanges.rowIdAmong(planned.schema().names()));
    try (Connection connection =
            new SQLiteConfig().createConnection("jdbc:sqlite:" + file.toPath().toUri());
        Statement statement = connection.createStatement();
        ResultSet stored = statement.executeQuery(sql)) {
      while (stored.next()) {
        for (int column = 0; column < encoder.row().size(); column++) {
          encoder.row().set(column, stored.getObject(column + 1));
        }
        rows.add(table, encoder.encode());
      }
    }
    return rows.of(table);
  }

  private Written write(int table, int number, List<byte[]> rows) throws IOException {
    try (ScratchFile local = scratchFile()) {
      ShardWriter writer = ShardWriter.ofSharedTable(local.file(), plan, table);
      fill(writer, rows);
      ScratchFile.Stored stored = local.store(work.fileSystem, work.tableFile(number));
      return new Written(
          new Manifest.TableFile(number, stored.bytes(), stored.sha256()),
          writer.tallies().get(table));
    } catch (SQLException e) {
      throw new IOException(
          "Cannot write the table '%s': %s"
              .formatted(plan.tables().get(table).name(), e.getMessage()),
          e);
    }
  }

  private static void fill(ShardWriter writer, List<byte[]> rows) throws IOException, SQLException {
    try (writer) {
      writer.begin();
      for (byte[] row : rows) {
        writer.add(row, 0, row.length);
      }
      writer.finish();
    }
  }

  private ScratchFile scratchFile() throws IOException {
    return new ScratchFile(conf, () -> {});
  }

  @Override
  public void close() {
    rejects.release();
  }
}
