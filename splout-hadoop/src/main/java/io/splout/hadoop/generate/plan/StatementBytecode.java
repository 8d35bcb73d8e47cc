package io.splout.hadoop.generate.plan;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;

/**
 * What the bytecode of one statement may do, whatever rows it meets. A table is identified by its
 * root page in the main database. The opcodes are described at https://sqlite.org/opcode.html.
 *
 * @param written the tables and indexes that the statement itself writes
 * @param writtenByTriggers those that its triggers and foreign key actions write
 * @param skipsRows whether a trigger may leave a row out with {@code RAISE(IGNORE)}
 */
record StatementBytecode(
    Set<Integer> written, Set<Integer> writtenByTriggers, boolean skipsRows, boolean rollsBack) {
  private static final int MAIN_DATABASE = 0;

  /** With this flag, OpenWrite opens a table or an index that the statement has just created. */
  private static final int ROOT_IS_IN_REGISTER = 0x10;

  private static final int HALT_IGNORE = 4;
  private static final int SAVEPOINT_ROLLBACK = 2;

  /** Compiles the statement, and does not run it. */
  static StatementBytecode of(Connection connection, String sql) throws SQLException {
    Set<Integer> own = new HashSet<>();
    Set<Integer> byTriggers = new HashSet<>();
    boolean skipsRows = false;
    boolean rollsBack = false;
    try (Statement statement = connection.createStatement();
        ResultSet code = statement.executeQuery("EXPLAIN " + sql)) {
      int programs = 0;
      while (code.next()) {
        // The program of each trigger follows the statement's own, and starts again at address 0.
        programs += code.getInt("addr") == 0 ? 1 : 0;
        Set<Integer> roots = programs == 1 ? own : byTriggers;
        int p1 = code.getInt("p1");
        int p2 = code.getInt("p2");
        switch (code.getString("opcode")) {
          case "OpenWrite" -> {
            if (code.getInt("p3") == MAIN_DATABASE
                && (code.getInt("p5") & ROOT_IS_IN_REGISTER) == 0) {
              roots.add(p2);
            }
          }
          case "Clear" -> {
            if (p2 == MAIN_DATABASE) {
              roots.add(p1);
            }
          }
          case "Halt" -> skipsRows |= p2 == HALT_IGNORE;
          case "AutoCommit" -> rollsBack |= p2 != 0;
          case "Savepoint" -> rollsBack |= p1 == SAVEPOINT_ROLLBACK;
          default -> {}
        }
      }
    }
    return new StatementBytecode(own, byTriggers, skipsRows, rollsBack);
  }
}
