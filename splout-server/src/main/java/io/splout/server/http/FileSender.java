package io.splout.server.http;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IO;

/**
 * Streams large files to HTTP clients. All transfers share two threads, one piece at a time, and a
 * slow client blocks neither thread.
 */
public final class FileSender implements AutoCloseable {
  private static final int PIECE_BYTES = 128 << 10;

  private final ExecutorService readers =
      Executors.newFixedThreadPool(2, task -> new Thread(task, "file-sender"));

  /** Answers with the file, which may be deleted once this returns. */
  public void send(Exchange exchange, Path file) throws IOException {
    long size = Files.size(file);
    FileChannel channel = FileChannel.open(file);
    Response response = exchange.response();
    response
        .getHeaders()
        .put(HttpHeader.CONTENT_TYPE, "application/octet-stream")
        .put(HttpHeader.CONTENT_LENGTH, size);
    Callback done = Callback.from(() -> IO.close(channel), exchange.callback());
    new Transfer(channel, ByteBuffer.allocate(PIECE_BYTES), response, done).queue();
  }

  /** Aborts the transfers that are under way. */
  @Override
  public void close() {
    readers.shutdown();
  }

  private final class Transfer {
    private final FileChannel channel;
    private final ByteBuffer buffer;
    private final Response response;
    private final Callback done;

    Transfer(FileChannel channel, ByteBuffer buffer, Response response, Callback done) {
      this.channel = channel;
      this.buffer = buffer;
      this.response = response;
      this.done = done;
    }

    void queue() {
      try {
        readers.execute(this::sendPiece);
      } catch (RejectedExecutionException e) {
        done.failed(new IOException("The node is stopping", e));
      }
    }

    private void sendPiece() {
      try {
        boolean last = channel.read(buffer.clear()) < 0;
        response.write(last, buffer.flip(), last ? done : Callback.from(this::queue, done::failed));
      } catch (IOException e) {
        done.failed(e);
      }
    }
  }
}
