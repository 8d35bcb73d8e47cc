package io.splout.server.dnode;

import io.splout.server.dnode.fetch.FetchTask;
import io.splout.server.dnode.fetch.PartialUpload;
import io.splout.server.rpc.ShardId;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The state of one file's fetch, which lasts through all its attempts. */
final class FetchState {
  final ShardId id;
  final PartialUpload upload;
  final PartialUpload uploadOfChanges;
  volatile FetchTask task;
  volatile @Nullable String problem;
  volatile long bytes;
  volatile boolean outOfReach;
  volatile boolean cutFromPeer;
  volatile boolean busy;

  /** Whether the DNode holds the earlier file that an update's changes apply to. */
  volatile boolean hasBase;

  /** Whether those changes cannot be had, or have failed to give the right file. */
  volatile boolean changesFailed;

  @Nullable Future<?> attempt;
  int attempts;
  private volatile long notBeforeNanos = System.nanoTime();

  FetchState(FetchTask task, PartialUpload upload, PartialUpload uploadOfChanges) {
    this.id = task.id();
    this.task = task;
    this.upload = upload;
    this.uploadOfChanges = uploadOfChanges;
  }

  long bytesArrived() {
    return Math.max(bytes, Math.max(upload.received(), uploadOfChanges.received()));
  }

  boolean usesChanges() {
    return hasBase && !changesFailed;
  }

  /**
   * Returns whether the whole file has to be uploaded. That is not so while a peer is sending it.
   */
  boolean awaitsUpload() {
    return outOfReach && bytes == 0 && !usesChanges() && !upload.isWhole();
  }

  boolean awaitsChanges() {
    return outOfReach && bytes == 0 && usesChanges() && !uploadOfChanges.isWhole();
  }

  /**
   * Returns the upload that takes what the client offers, or null if it is not needed. A client
   * that offers the whole file has no changes to give, so they are no longer waited for.
   */
  @Nullable PartialUpload takeOffer(boolean ofChanges, boolean heldByPeer) {
    if (!task.mayBeUploaded()) {
      return null;
    }
    if (ofChanges) {
      return usesChanges() ? uploadOfChanges : null;
    }
    changesFailed = true;
    return heldByPeer && !cutFromPeer ? null : upload;
  }

  boolean isDue() {
    boolean uploaded = upload.isWhole() || (usesChanges() && uploadOfChanges.isWhole());
    return System.nanoTime() - notBeforeNanos >= 0 || (uploaded && problem == null);
  }

  void pause(long millis) {
    notBeforeNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
  }

  void closeUploads() {
    upload.close();
    uploadOfChanges.close();
  }
}
