package dev.hatchery.conformance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.hatchery");

  @Test
  void noPackagesDependOnEachOtherInACircle() {
    slices().matching("dev.hatchery.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void eachModuleUsesOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("lua")
        .definedBy("dev.hatchery.lua..")
        .layer("engine")
        .definedBy("dev.hatchery.engine..")
        .layer("client")
        .definedBy("dev.hatchery.client..")
        .layer("cluster")
        .definedBy("dev.hatchery.server.membership..")
        .layer("server")
        .definedBy("dev.hatchery.server..")
        .layer("command")
        .definedBy("dev.hatchery.cli..")
        .whereLayer("lua")
        .mayNotAccessAnyLayer()
        .whereLayer("client")
        .mayNotAccessAnyLayer()
        .whereLayer("cluster")
        .mayNotAccessAnyLayer()
        .whereLayer("engine")
        .mayOnlyAccessLayers("lua")
        .whereLayer("server")
        .mayOnlyAccessLayers("lua", "engine", "cluster")
        .check(CLASSES);
  }

  @Test
  void theServerKeepsTransportApartFromHostingAndStorage() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("store")
        .definedBy("dev.hatchery.server.store..")
        .layer("auth")
        .definedBy("dev.hatchery.server.auth..")
        .layer("host")
        .definedBy("dev.hatchery.server.host..")
        .layer("stream")
        .definedBy("dev.hatchery.server.stream..")
        .layer("rest")
        .definedBy("dev.hatchery.server.rest..")
        .whereLayer("store")
        .mayNotAccessAnyLayer()
        .whereLayer("auth")
        .mayOnlyAccessLayers("store")
        .whereLayer("host")
        .mayOnlyAccessLayers("store")
        .whereLayer("stream")
        .mayOnlyAccessLayers("host", "auth")
        .check(CLASSES);
    noClasses()
        .that()
        .resideInAnyPackage("..server.store..", "..server.host..", "..server.auth..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.javalin..", "org.eclipse.jetty..", "jakarta.servlet..")
        .check(CLASSES);
  }

  @Test
  void onlyTheClusterModuleKnowsPekko() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.hatchery.server.membership..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.pekko..")
        .check(CLASSES);
  }

  @Test
  void onlyTheStoreSpeaksSql() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.hatchery.server.store..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "javax.sql..")
        .check(CLASSES);
  }

  @Test
  void theEngineAndLuaReachNeitherNetworkNorFilesNorTheDate() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.hatchery.lua..", "dev.hatchery.engine..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.net..", "java.nio.file..", "java.time..")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .check(CLASSES);
  }

  @Test
  void theEnginesInsidesAreItsOwn() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.hatchery.engine..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "dev\\.hatchery\\.engine\\.(?!(command|error|json|model|plugin|value)\\.)[a-z]+\\..*")
        .check(CLASSES);
  }
}
