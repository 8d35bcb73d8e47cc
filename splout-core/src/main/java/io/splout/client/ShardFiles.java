package io.splout.client;

import java.io.IOException;
import java.io.InputStream;

/**
 * The files of a deploy, as its caller can read them. Each is named as in its folder's {@code
 * store}, such as {@code 3.db} or {@code table-0.db}. Several threads call it at once.
 */
public interface ShardFiles {
  long size(String tablespace, String file) throws IOException;

  InputStream open(String tablespace, String file) throws IOException;
}
