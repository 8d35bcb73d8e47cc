package io.splout.server.qnode.admin;

import io.splout.server.rpc.UploadedFile;
import io.splout.wire.DeployUpload.Receipt;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Passes one piece of an uploaded shard on towards a DNode. The QNode stores none of it. */
public interface UploadRelay {
  /** Some bytes of a file, which has {@code size} bytes in all. */
  record Piece(UploadedFile file, long size, long offset, ByteBuffer bytes) {}

  /** Sends the piece to the DNode, and tells it whether another DNode holds the shard already. */
  Receipt relay(String dnode, Piece piece, boolean heldByPeer);

  /** Has another QNode send the piece to the DNode. The token is that of the uploading client. */
  Receipt relayThrough(String qnode, @Nullable String token, String dnode, Piece piece);
}
