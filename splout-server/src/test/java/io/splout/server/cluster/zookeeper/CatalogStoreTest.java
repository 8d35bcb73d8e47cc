package io.splout.server.cluster.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.key.PartitionMap;
import io.splout.manifest.Sha256;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Contents;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.controller.Operations;
import io.splout.server.process.Loop;
import io.splout.server.process.Resources;
import io.splout.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogStoreTest {
  private final Resources resources = new Resources();
  private EmbeddedZooKeeper zookeeper;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    zookeeper = resources.add(new EmbeddedZooKeeper(folder, 0));
  }

  @AfterEach
  void stop() {
    resources.close();
  }

  @Test
  void theLargestTablespaceFitsAndItsBlobsGoWithIt() throws Exception {
    PartitionMap map =
        PartitionMap.ofBounds(
            IntStream.range(1, PartitionMap.MAX_PARTITIONS).mapToObj("%05d"::formatted).toList());
    Map<Integer, Contents.ShardFile> files = new HashMap<>();
    map.shards()
        .forEach(
            s -> files.put(s, new Contents.ShardFile(1L, s, Sha256.of(s.toString().getBytes()))));
    Contents contents =
        new Contents(
            "file:/x", false, map, List.of(), List.of(), List.of(), files, List.of(), null,
            List.of());
    ZooKeeperSession session = connect(zookeeper.address());
    CatalogStore store = new CatalogStore(session);

    Catalog written =
        store.update(
            c ->
                Operations.deploy(
                    c,
                    List.of(
                        new Operations.Candidate(
                            "placement", 1, contents, new Placement(Map.of(), Map.of(), Map.of()))),
                    "q",
                    1000));

    assertThat(new CatalogStore(connect(zookeeper.address())).read()).contains(written);
    assertThat(session.client().getChildren().forPath(session.path("blobs"))).hasSizeGreaterThan(3);
    store.update(c -> Operations.cancel(c, written.lastVersion(), 2000));
    await().until(() -> session.client().getChildren().forPath(session.path("blobs")).isEmpty());
  }

  @Test
  void aWriteWhoseAnswerIsLostIsMadeOnce() throws Exception {
    AtomicBoolean loseNextAnswer = new AtomicBoolean();
    CatalogStore store = new CatalogStore(connect(lossyProxy(loseNextAnswer)));
    AtomicInteger attempts = new AtomicInteger();

    store.update(
        catalog -> {
          loseNextAnswer.set(attempts.incrementAndGet() == 1);
          return catalog.withDraining(Set.of("write " + (catalog.draining().size() + 1)));
        });

    assertThat(loseNextAnswer).as("an answer was lost").isFalse();
    assertThat(store.read().orElseThrow().draining()).containsExactly("write 1");
  }

  private ZooKeeperSession connect(String address) throws Exception {
    ZooKeeperSession session = resources.add(new ZooKeeperSession(address, Settings.of(Map.of())));
    await().until(session::isConnected);
    new CatalogStore(session).createIfAbsent();
    return session;
  }

  private String lossyProxy(AtomicBoolean loseNextAnswer) throws IOException {
    ServerSocket proxy = resources.add(new ServerSocket(0, 5, InetAddress.getLoopbackAddress()));
    int port = Integer.parseInt(zookeeper.address().split(":")[1]);
    inBackground(
        () -> {
          while (true) {
            Socket client = proxy.accept();
            Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
            inBackground(() -> pump(client, server, new AtomicBoolean()));
            inBackground(() -> pump(server, client, loseNextAnswer));
          }
        });
    return "127.0.0.1:" + proxy.getLocalPort();
  }

  private static void pump(Socket from, Socket to, AtomicBoolean cut) throws IOException {
    try (from;
        to) {
      InputStream input = from.getInputStream();
      byte[] buffer = new byte[8192];
      for (int n = input.read(buffer); n >= 0 && !cut.getAndSet(false); n = input.read(buffer)) {
        to.getOutputStream().write(buffer, 0, n);
      }
    }
  }

  private static void inBackground(Loop.Step work) {
    new Thread(
            () -> {
              try {
                work.run();
              } catch (Exception socketClosed) {
                return;
              }
            })
        .start();
  }
}
