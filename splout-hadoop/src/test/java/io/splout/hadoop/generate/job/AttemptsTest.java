package io.splout.hadoop.generate.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.splout.error.SploutException;
import io.splout.hadoop.task.TaskFailures;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Hadoop sees of a task attempt. */
class AttemptsTest {
  @TempDir File work;
  private final Configuration conf = new Configuration();
  private final AtomicInteger beats = new AtomicInteger();
  private TaskAttemptContext task;

  @BeforeEach
  void startTask() throws IOException {
    TaskFailures.keepIn(new Path(work.toString(), "failures"), conf);
    conf.setLong(MRJobConfig.TASK_TIMEOUT, 100);
    new TaskFailures(conf).prepare();
    task =
        new TaskAttemptContextImpl(conf, new TaskAttemptID()) {
          @Override
          public void progress() {
            beats.incrementAndGet();
          }
        };
  }

  @Test
  void aBlockedTaskKeepsReporting() throws Exception {
    try (Heartbeat heartbeat = new Heartbeat(task)) {
      heartbeat.during(() -> await().until(() -> beats.get() > 20));
    }
  }

  @Test
  void aRefusalIsNotRetriedAndStopsOnlyLaterBatches() throws Exception {
    TaskFailures.guardInput(
        task,
        5,
        () -> {
          throw SploutException.badInput("no");
        });
    List<Integer> ran = new ArrayList<>();
    for (int place : List.of(4, 5, 10, TaskFailures.REDUCER)) {
      TaskFailures.guardInput(task, place, () -> ran.add(place));
    }
    assertThat(ran).containsExactly(4);
    assertThat(new TaskFailures(conf).refused()).isTrue();
  }

  @Test
  void aFaultFailsTheAttemptAndLetsTheNextOneRun() throws Exception {
    assertThatIOException()
        .isThrownBy(
            () ->
                TaskFailures.guardInput(
                    task,
                    1,
                    () -> {
                      throw new IOException("lost disk");
                    }));
    List<Integer> ran = new ArrayList<>();
    TaskFailures.guardInput(task, 1, () -> ran.add(1));
    assertThat(ran).containsExactly(1);
  }
}
