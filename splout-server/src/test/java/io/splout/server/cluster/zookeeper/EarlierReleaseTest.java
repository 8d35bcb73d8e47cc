package io.splout.server.cluster.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.json.Json;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.zookeeper.ClusterWatcher.Coverage;
import io.splout.server.dnode.store.ShardStore;
import io.splout.server.process.Resources;
import io.splout.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node stays out of a cluster that an earlier release still runs, and converts nothing. */
class EarlierReleaseTest {
  private final Resources resources = new Resources();
  private final List<Catalog> seen = new ArrayList<>();

  @AfterEach
  void stop() {
    resources.close();
  }

  @Test
  void nodesJoinOnceTheOldOnesHaveLeftAndAQNodeHasConvertedTheCatalog(@TempDir Path folder)
      throws Exception {
    String address = resources.add(new EmbeddedZooKeeper(folder, 0)).address();
    ZooKeeperSession session = resources.add(new ZooKeeperSession(address, Settings.of(Map.of())));
    await().until(session::isConnected);
    CatalogStore store = new CatalogStore(session);
    store.createIfAbsent();
    Catalog catalog = store.read().orElseThrow();
    byte[] formatOne = Json.write(document(session).put("formatVersion", 1));
    session.client().setData().forPath(session.path("catalog"), ZNodeCompression.pack(formatOne));
    String oldNode = session.path("dnodes/old:4422");
    session.client().create().creatingParentsIfNeeded().forPath(oldNode);
    ClusterWatcher qnode = watcher(session, Coverage.QNODE);
    ClusterWatcher dnode = watcher(session, Coverage.DNODE);

    assertThatThrownBy(qnode::refresh).hasMessageContaining("runs on DNode old:4422");
    assertThatThrownBy(dnode::refresh).hasMessageContaining("runs on DNode old:4422");
    assertThat(qnode.refusal()).isPresent();

    session.client().delete().forPath(oldNode);
    dnode.refresh();
    assertThat(seen).isEmpty();
    assertThat(document(session).path("formatVersion").asInt()).isEqualTo(1);

    qnode.refresh();
    dnode.refresh();
    assertThat(seen).containsExactly(catalog, catalog);
    assertThat(document(session).path("formatVersion").asInt()).isEqualTo(2);
    assertThat(qnode.refusal()).isEmpty();
  }

  @Test
  void openingADataFolderLeavesItsFormatAsItWas(@TempDir Path folder) throws Exception {
    Path format = Files.writeString(folder.resolve("format-version"), "1\n");

    ShardStore store = new ShardStore(folder);
    assertThat(format).hasContent("1");

    store.markCurrentFormat();
    assertThat(format).hasContent("2");
  }

  private ClusterWatcher watcher(ZooKeeperSession session, Coverage coverage) {
    return resources.add(
        new ClusterWatcher(
            session,
            new CatalogStore(session),
            coverage,
            (view, known) -> seen.add(view.catalog())));
  }

  private static ObjectNode document(ZooKeeperSession session) throws Exception {
    byte[] znode = session.client().getData().forPath(session.path("catalog"));
    return (ObjectNode) Json.MAPPER.readTree(ZNodeCompression.unpack(znode));
  }
}
