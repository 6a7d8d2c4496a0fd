package io.sealgrid.node;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.sealgrid.node.release.Listing;
import io.sealgrid.proofs.Api;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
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
    private static final Predicate<JavaClass> INTERNAL = resideInAnyPackage("io.sealgrid..internal..");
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
                "org.apache.commons.compress..",
                "org.apache.commons.io..",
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
                "io.sealgrid.client..",
                "org.apache.ignite..",
                "javax.cache..",
                "javax.net..",
                "javax.security..",
                "com.google.protobuf..",
                "org.bouncycastle.util..");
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
                "org.sqlite..",
                "org.eclipse.jetty..",
                "com.sun.net.httpserver..",
                "org.bouncycastle..",
                "javax.security..",
                "org.tukaani.xz..",
                "org.apache.commons.io..",
                "org.apache.commons.text..",
                "com.fasterxml.jackson..");
    }

    @Test
    void proversServersAndRoutingKnowNothingOfPoRep() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.sealgrid.kernels..",
                        "io.sealgrid.node.server..",
                        "io.sealgrid.node.internal.device..",
                        "io.sealgrid.node.internal.srs..",
                        "io.sealgrid.client.*..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.sealgrid.proofs.porep..",
                        "io.sealgrid.proofs.input..",
                        "io.sealgrid.proofs.internal.codec..",
                        "io.sealgrid.proofs.internal.draft..",
                        "io.sealgrid.proofs.internal.forms..",
                        "io.sealgrid.proofs.internal.vanilla..")
                .check(PRODUCT);
    }

    @Test
    void theIntakeKnowsNoProtocol() {
        noClasses()
                .that()
                .resideInAPackage("io.sealgrid.node.internal.intake..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.grpc..", "com.google.protobuf..", "com.sun.net.httpserver..", "picocli..")
                .check(PRODUCT);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.sealgrid.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void theJavaApiShowsNoTypeOfTheGridOrOfIgnite() {
        Stream<JavaClass> shown = PRODUCT.getPackage("io.sealgrid.client").getClasses().stream()
                .filter(ArchitectureTest::isVisible)
                .flatMap(ArchitectureTest::typesShownBy);

        assertThat(shown)
                .isNotEmpty()
                .noneMatch(resideInAnyPackage("io.sealgrid.client.*..", "org.apache.ignite..", "com.google.."));
    }

    @Test
    void aNewPublicTypeIsEitherApiOrInternal() {
        Set<String> released = Listing.JAVA.released().stream()
                .map(line -> "io.sealgrid." + line.substring(0, line.indexOf(' ')))
                .collect(toSet());

        assertThat(PRODUCT.stream()
                        .filter(type -> type.isTopLevelClass() && isVisible(type))
                        .filter(type -> !type.isAnnotatedWith(Api.class) && !INTERNAL.test(type))
                        .map(JavaClass::getName)
                        .filter(name -> !released.contains(name) && !name.equals(Api.class.getName())))
                .as("public types that need @Api, or a package under internal")
                .isEmpty();
    }

    @Test
    void theApiShowsNothingInternal() {
        assertThat(PRODUCT.stream()
                        .filter(type -> isApi(type) && isVisible(type))
                        .flatMap(type -> typesShownBy(type)
                                .filter(INTERNAL)
                                .map(shown -> type.getName() + " shows " + shown.getName())))
                .isEmpty();
    }

    private static boolean isApi(JavaClass type) {
        return type.isAnnotatedWith(Api.class)
                || type.getEnclosingClass().filter(ArchitectureTest::isApi).isPresent();
    }

    private static boolean isVisible(JavaClass type) {
        return isOpen(type) && type.getEnclosingClass().stream().allMatch(ArchitectureTest::isVisible);
    }

    private static boolean isOpen(HasModifiers part) {
        return !Collections.disjoint(part.getModifiers(), Set.of(JavaModifier.PUBLIC, JavaModifier.PROTECTED));
    }

    /** The type itself, its supertypes, and those in the signatures of its members. */
    private static Stream<JavaClass> typesShownBy(JavaClass type) {
        return Stream.of(
                        Stream.of(type),
                        Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                                .flatMap(above -> above.getAllInvolvedRawTypes().stream()),
                        type.getMembers().stream()
                                .filter(ArchitectureTest::isOpen)
                                .flatMap(member -> member.getAllInvolvedRawTypes().stream()),
                        type.getCodeUnits().stream()
                                .filter(ArchitectureTest::isOpen)
                                .flatMap(code -> code.getExceptionTypes().stream()))
                .flatMap(Function.identity());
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
