package io.splout.hadoop.input;

import java.util.List;
import org.apache.hadoop.fs.FileStatus;

/**
 * Files that are read alike and share their constants, such as one partition of a Hive table. Every
 * input is resolved to groups on the client. A group with no files still gives the table the
 * columns of its settings and its constants.
 */
public record FileGroup(ReadSettings settings, List<Constant> constants, List<FileStatus> files) {}
