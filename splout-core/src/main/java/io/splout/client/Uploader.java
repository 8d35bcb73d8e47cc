package io.splout.client;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.manifest.TablespaceLayout;
import io.splout.wire.DeployStatus;
import io.splout.wire.DeployUpload;
import io.splout.wire.DeployUpload.Receipt;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends the shards that a deploy's status asks for. A broken transfer is simply dropped: a later
 * status asks again, perhaps for another DNode, and the DNode says where to go on. The deploy is
 * given up once a DNode has been out of reach for a while.
 */
final class Uploader implements AutoCloseable {
  private static final int THREADS = 3;

  /** This outlasts a dead DNode's session, after which the deploy asks for another DNode. */
  private static final Duration LONGEST_OUTAGE = Duration.ofSeconds(30);

  /** A time during which every piece for one DNode has failed. */
  private record Outage(long sinceNanos, SploutException latest) {}

  private final Failover qnodes;
  private final long version;
  private final ShardFiles files;
  private final Set<DeployUpload> underWay = ConcurrentHashMap.newKeySet();
  private final ExecutorService senders = Executors.newFixedThreadPool(THREADS);
  private final Map<String, DeployUpload> firstOfTablespace = new TreeMap<>();
  private final Duration patience;
  private final Map<String, Outage> outages = new ConcurrentHashMap<>();
  private final Map<String, DeployStatus.Progress> lastProgress = new HashMap<>();
  private long followedAtNanos = System.nanoTime();
  private volatile Set<DeployUpload> asked = Set.of();
  private volatile @Nullable SploutException failure;

  Uploader(Failover qnodes, long version, ShardFiles files, Duration deployPatience) {
    this.patience = deployPatience.compareTo(LONGEST_OUTAGE) < 0 ? deployPatience : LONGEST_OUTAGE;
    this.qnodes = qnodes;
    this.version = version;
    this.files = files;
  }

  void follow(DeployStatus status) {
    asked = Set.copyOf(status.uploads());
    judgeOutages(status);
    for (DeployUpload upload : status.uploads()) {
      firstOfTablespace.putIfAbsent(upload.tablespace(), upload);
      if (underWay.add(upload)) {
        senders.execute(() -> attempt(upload));
      }
    }
  }

  /**
   * Fails the upload if a DNode's outage has lasted too long. An outage is forgotten once the DNode
   * needs no upload, or gets shards another way.
   */
  private void judgeOutages(DeployStatus status) {
    long now = System.nanoTime();
    // A long wait for this status means that the QNodes were away, which is not a DNode's outage.
    if (now - followedAtNanos > LONGEST_OUTAGE.toNanos() / 3) {
      outages.clear();
    }
    followedAtNanos = now;
    outages
        .keySet()
        .retainAll(status.uploads().stream().map(DeployUpload::dnode).collect(Collectors.toSet()));
    for (DeployStatus.Progress progress : status.dnodes()) {
      if (!progress.equals(lastProgress.put(progress.dnode(), progress))) {
        outages.remove(progress.dnode());
      }
    }
    outages.forEach(
        (dnode, outage) -> {
          if (now - outage.sinceNanos() > patience.toNanos()) {
            failure =
                new SploutException(
                    ErrorCode.UNAVAILABLE,
                    "Cannot upload to DNode %s. %s".formatted(dnode, outage.latest().getMessage()),
                    outage.latest());
          }
        });
  }

  /**
   * Returns the deploy's last status, with a sentence added for each tablespace that had to be
   * uploaded.
   */
  DeployStatus explain(DeployStatus ended) {
    StringBuilder message = new StringBuilder(ended.message());
    for (DeployUpload upload : firstOfTablespace.values()) {
      message.append(
          " Shards of %s were uploaded from here, since DNode %s cannot get them itself: %s"
              .formatted(upload.tablespace(), upload.dnode(), upload.reason()));
    }
    return new DeployStatus(
        ended.version(),
        ended.state(),
        ended.tablespaces(),
        message.toString().strip(),
        ended.dnodes(),
        ended.uploads(),
        ended.changes(),
        ended.checking(),
        ended.bytesSent());
  }

  /** Returns the failure that further tries cannot mend, or null if there is none. */
  @Nullable SploutException failure() {
    return failure;
  }

  private void attempt(DeployUpload upload) {
    try {
      if (asked.contains(upload)) {
        send(withFileAtHand(upload));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException | RuntimeException e) {
      if (e instanceof SploutException known && Failover.isTransient(known)) {
        outages.merge(
            upload.dnode(),
            new Outage(System.nanoTime(), known),
            (first, next) -> new Outage(first.sinceNanos(), next.latest()));
      } else {
        failure =
            new SploutException(
                ErrorCode.BAD_INPUT,
                "Cannot upload %s of %s: %s"
                    .formatted(upload.file(), upload.tablespace(), e.getMessage()),
                e);
      }
    } finally {
      underWay.remove(upload);
    }
  }

  /**
   * A folder may have been copied without its files of changes. The whole shard then goes instead.
   */
  private DeployUpload withFileAtHand(DeployUpload upload) throws IOException {
    Integer shard = upload.shard();
    if (shard == null || !upload.file().equals(TablespaceLayout.changesFile(shard))) {
      return upload;
    }
    try {
      files.size(upload.tablespace(), upload.file());
      return upload;
    } catch (FileNotFoundException | NoSuchFileException e) {
      return new DeployUpload(
          upload.tablespace(),
          shard,
          TablespaceLayout.shardFile(shard),
          upload.dnode(),
          upload.reason());
    }
  }

  private void send(DeployUpload upload) throws IOException, InterruptedException {
    long size = files.size(upload.tablespace(), upload.file());
    Receipt receipt = post(upload, size, 0, new byte[0]);
    long offset = receipt.received();
    if (offset >= size) {
      return;
    }
    try (InputStream input = files.open(upload.tablespace(), upload.file())) {
      input.skipNBytes(offset);
      while (offset < size && receipt.received() == offset) {
        Thread.sleep(receipt.pauseMillis());
        byte[] piece = input.readNBytes((int) Math.min(receipt.nextBytes(), size - offset));
        if (piece.length == 0) {
          throw new EOFException("its file shrank during the deploy.");
        }
        receipt = post(upload, size, offset, piece);
        offset += piece.length;
      }
      Thread.sleep(receipt.pauseMillis());
    }
  }

  private Receipt post(DeployUpload upload, long size, long offset, byte[] piece) {
    String path =
        "/api/deploy/%s/upload/%s/%s?dnode=%s&size=%s&offset=%s"
            .formatted(
                version,
                QNodeConnection.segment(upload.tablespace()),
                QNodeConnection.segment(upload.file()),
                QNodeConnection.segment(upload.dnode()),
                size,
                offset);
    Receipt receipt = qnodes.read(qnode -> qnode.postBytes(path, piece, Receipt.class));
    // An empty piece may cross a link that drops full packets, so it proves little.
    if (piece.length > 0 || receipt.received() >= size) {
      outages.remove(upload.dnode());
    }
    return receipt;
  }

  @Override
  public void close() {
    senders.shutdownNow();
  }
}
