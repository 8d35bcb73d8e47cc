package io.splout.hadoop.deploy;

import io.splout.client.SploutClient;
import io.splout.error.SploutException;
import io.splout.hadoop.filesystem.FolderSwap;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.filesystem.Tablespaces;
import io.splout.manifest.TablespaceFolder;
import io.splout.manifest.TablespaceLayout;
import io.splout.wire.DeployRequest;
import io.splout.wire.DeployStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Deploys tablespaces so that all of them go live at the same moment. */
public final class Deployer {
  private final Configuration conf;
  private final SploutClient client;

  public Deployer(Configuration conf, SploutClient client) {
    this.conf = conf;
    this.client = client;
  }

  /**
   * Returns once the QNode answers from the new version, and throws if the deploy fails. The deploy
   * is cancelled if the process is told to end meanwhile.
   *
   * @param force whether to go on although the comparison with the live versions objects
   * @param notes receives messages for the user: that the cluster has too few DNodes, or how a
   *     cancelled deploy ended
   */
  public DeployStatus deploy(
      List<DeploySpec> specs,
      boolean force,
      Consumer<DeployStatus> onProgress,
      Consumer<String> notes)
      throws IOException {
    FolderShards files = new FolderShards(conf);
    List<DeployRequest> requests = new ArrayList<>();
    for (DeploySpec spec : specs) {
      DeployRequest request = request(spec, files);
      requests.add(force ? request.forced() : request);
    }
    noteTooFewDNodes(specs, notes);
    try (CancelOnExit guard = new CancelOnExit(client, notes)) {
      return client.awaitDeploy(guard.start(() -> client.startDeploy(requests)), files, onProgress);
    }
  }

  private void noteTooFewDNodes(List<DeploySpec> specs, Consumer<String> notes) {
    int copies = specs.stream().mapToInt(DeploySpec::replication).max().orElse(1);
    int dnodes = copies > 1 ? client.get("/api/dnodelist", String[].class).length : copies;
    if (dnodes > 0 && dnodes < copies) {
      notes.accept(
          "%d copies were asked for, and the cluster has %d DNode(s). Deploying with fewer."
              .formatted(copies, dnodes));
    }
  }

  private DeployRequest request(DeploySpec spec, FolderShards files) throws IOException {
    TablespaceLayout.checkName(spec.tablespace());
    FileSystem fileSystem = PlainFiles.fileSystem(new Path(spec.sourcePath()), conf);
    Path path = fileSystem.makeQualified(new Path(spec.sourcePath()));
    FolderSwap.finishInterrupted(conf, path);
    TablespaceFolder folder =
        Tablespaces.read(fileSystem, path)
            .orElseThrow(
                () ->
                    SploutException.badInput(
                        "There is no tablespace at %s: it has no partition-map. With -ts, --root is the output folder of generate; with -tn, it is the tablespace's own folder."
                            .formatted(path)));
    List<String> init = new ArrayList<>(folder.initStatements());
    init.addAll(spec.initStatements());
    Path store = new Path(path, TablespaceLayout.STORE);
    files.add(spec.tablespace(), store);
    // A local path may name another folder on a DNode, and only checksums can tell.
    boolean needsChecksums = folder.manifest() == null && "file".equals(path.toUri().getScheme());
    return new DeployRequest(
        spec.tablespace(),
        store.toString(),
        folder.partitionMap().partitionEntries(),
        null,
        init,
        null,
        spec.replication(),
        folder.manifest(),
        true,
        needsChecksums ? files.checksums(spec.tablespace(), folder.partitionMap().shards()) : null);
  }
}
