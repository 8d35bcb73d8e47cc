package io.splout.hadoop.input;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import java.util.List;

/** Checks that the libraries of an input, which a release leaves out, have been added. */
public final class Connectors {
  private Connectors() {}

  /** {@code classNames} has one class from each jar of the connector. */
  public static void require(String connector, InputType type, List<String> classNames) {
    for (String name : classNames) {
      try {
        Class.forName(name, false, Connectors.class.getClassLoader());
      } catch (ClassNotFoundException | NoClassDefFoundError e) {
        throw SploutException.badInput(
            "This %1$s input needs the %2$s connector. Run 'splout connector add %2$s'; under 'hadoop jar', also put connectors/%2$s/lib/* in HADOOP_CLASSPATH."
                .formatted(type, connector));
      }
    }
  }
}
