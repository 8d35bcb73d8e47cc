package io.splout.dist;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The directions in which the modules and packages may depend on each other. */
class ArchitectureTest {
  private static final String SERVER = "io.splout.server..";
  private static final String HADOOP = "io.splout.hadoop..";
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.splout");

  @Test
  void serverAndHadoopNeverImportEachOther() {
    noClasses()
        .that()
        .resideInAPackage(SERVER)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(HADOOP)
        .check(PRODUCT);
    noClasses()
        .that()
        .resideInAPackage(HADOOP)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(SERVER)
        .check(PRODUCT);
  }

  @Test
  void onePackageTalksToZooKeeper() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.splout.server.cluster.zookeeper")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.curator..", "org.apache.zookeeper..")
        .check(PRODUCT);
  }

  @Test
  void oneServerPackageTalksToSqlite() {
    onlyServerPackage("sqlite", "java.sql..", "org.sqlite..");
  }

  @Test
  void onlyTheFetcherUsesHadoopOnAServer() {
    onlyServerPackage("dnode.fetch", "org.apache.hadoop..");
  }

  @Test
  void theDNodesSideNeverImportsThePlanner() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.splout.server.dnode..", "io.splout.server.sqlite..", "io.splout.server.rpc..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.splout.server.qnode..",
            "io.splout.server.sql.bind..",
            "io.splout.server.sql.plan..")
        .check(PRODUCT);
  }

  @Test
  void preparingAndExecutingKnowNoProtocol() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.splout.server.sql..",
            "io.splout.server.qnode.query..",
            "io.splout.server.qnode.merge..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.eclipse.jetty..", "com.fasterxml.jackson.databind..", "io.splout.server.http..")
        .check(PRODUCT);
    // PostgreSQL has JSON among its types, and reads it with Jackson's streaming parser.
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.splout.server.sql..",
            "io.splout.server.qnode.query..",
            "io.splout.server.qnode.merge..")
        .and()
        .resideOutsideOfPackage("io.splout.server.sql.postgres..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.fasterxml.jackson..")
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycles() {
    slices().matching("io.splout.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void packagesAreNamedByConcept() {
    noClasses().should().resideInAnyPackage("..util..", "..impl..", "..model..").check(PRODUCT);
  }

  private static void onlyServerPackage(String name, String... libraries) {
    noClasses()
        .that()
        .resideInAPackage(SERVER)
        .and()
        .resideOutsideOfPackage("io.splout.server." + name)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(libraries)
        .check(PRODUCT);
  }
}
