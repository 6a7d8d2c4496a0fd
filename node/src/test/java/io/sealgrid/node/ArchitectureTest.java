package io.sealgrid.node;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the table of modules in {@code docs/architecture.md} true. */
class ArchitectureTest {
    private static final String[] FOR_ALL = {
        "java..",
        "jdk..",
        "com.sun.management..",
        "org.jspecify..",
        "org.slf4j..",
        "com.google.common..",
        "com.google.errorprone.annotations..",
        "io.sealgrid.proofs.."
    };
    private static final JavaClasses PRODUCT = ArchConfiguration.withThreadLocalScope(configuration -> {
        configuration.setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter()
                .importPaths(Stream.of("proofs", "kernels", "client", "node")
                        .map(module -> Path.of("..", module, "target", "classes"))
                        .toList());
    });

    @Test
    void proofsIsMathematicsAndFormatsAlone() {
        assertUsesOnly(
                "io.sealgrid.proofs..",
                "com.fasterxml.jackson.core..",
                "org.bouncycastle..",
                "org.tukaani.xz..",
                "com.github.luben.zstd..");
    }

    @Test
    void kernelsKnowNothingOfTheGrid() {
        assertUsesOnly("io.sealgrid.kernels..", "jcuda..");
    }

    @Test
    void theClientKnowsNothingOfDevices() {
        assertUsesOnly(
                "io.sealgrid.client..", "org.apache.ignite..", "javax.cache..", "javax.net..", "javax.security..");
    }

    @Test
    void theNodeReachesCudaOnlyThroughKernels() {
        assertUsesOnly(
                "io.sealgrid.node..",
                "io.sealgrid.kernels..",
                "io.sealgrid.client..",
                "org.apache.ignite..",
                "javax.cache..",
                "picocli..",
                "io.grpc..",
                "com.google.protobuf..",
                "io.micrometer..",
                "com.sun.net.httpserver..",
                "org.bouncycastle..",
                "javax.security..",
                "org.tukaani.xz..",
                "com.fasterxml.jackson.core..");
    }

    @Test
    void proversServersAndRoutingKnowNothingOfPoRep() {
        noClasses()
                .that()
                .resideInAnyPackage("io.sealgrid.kernels..", "io.sealgrid.node.server..", "io.sealgrid.client.*")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.sealgrid.proofs.porep..", "io.sealgrid.proofs.input..")
                .check(PRODUCT);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.sealgrid.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void theJavaApiShowsNoTypeOfTheGridOrOfIgnite() {
        Stream<JavaClass> shown = PRODUCT.getPackage("io.sealgrid.client").getClasses().stream()
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(member -> member.getAllInvolvedRawTypes().stream());

        assertThat(shown)
                .isNotEmpty()
                .noneMatch(resideInAnyPackage("io.sealgrid.client.*", "org.apache.ignite..", "com.google.."));
    }

    private static void assertUsesOnly(String module, String... others) {
        classes()
                .that()
                .resideInAPackage(module)
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(FOR_ALL)
                        .or(resideInAnyPackage(module))
                        .or(resideInAnyPackage(others)))
                .check(PRODUCT);
    }
}
