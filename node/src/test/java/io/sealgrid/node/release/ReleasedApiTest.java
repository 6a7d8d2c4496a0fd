package io.sealgrid.node.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import io.sealgrid.node.gateway.wire.ProvingProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares with the last release what needs no command to run. {@code ReleasedCommandsTest} has the rest. */
class ReleasedApiTest {
    @Test
    void everyPublicTypeAndMemberIsStillThere() throws IOException {
        Set<String> released = Listing.JAVA.released();
        List<String> present =
                JavaSurface.types().stream().flatMap(JavaSurface::lines).toList();
        List<String> stillAbstract = present.stream()
                .filter(line -> line.contains(JavaSurface.ABSTRACT))
                .toList();

        assertThat(stillAbstract.stream().filter(line -> !released.contains(line)))
                .as("abstract methods that a program's own subtype lacks")
                .noneMatch(line -> released.contains(line.substring(0, line.indexOf(' ')) + JavaSurface.EXTENSIBLE));
        // An abstract method may gain a body. If it is gone, so is its line as a member.
        Listing.JAVA.assertKeptBy(
                Stream.concat(present.stream(), released.stream().filter(line -> line.contains(JavaSurface.ABSTRACT))));
    }

    @Test
    void everyMethodAndFieldOfTheGatewayIsStillThere() throws IOException {
        FileDescriptor file = ProvingProto.getDescriptor();
        Stream<String> methods = file.getServices().stream()
                .flatMap(service -> service.getMethods().stream())
                .map(method -> "%s(%s) returns %s"
                        .formatted(
                                method.getFullName(),
                                method.getInputType().getName(),
                                method.getOutputType().getName()));

        Listing.GRPC.assertKeptBy(Stream.concat(methods, definitions(file.getMessageTypes(), file.getEnumTypes())));
    }

    @Test
    void everyPlaybookAndItsVariablesAreStillThere() throws IOException {
        Stream<String> playbooks = Arrays.stream(
                        Objects.requireNonNull(Path.of("../ansible").toFile().list()))
                .filter(name -> name.matches("[a-z_]+\\.yml") && !name.equals("inventory.yml"));
        Stream<String> variables = Pattern.compile("(?m)^ +(sealgrid_\\w+):")
                .matcher(Files.readString(Path.of("../ansible/roles/sealgrid/meta/argument_specs.yml")))
                .results()
                .map(variable -> variable.group(1));

        Listing.PLAYBOOKS.assertKeptBy(Stream.concat(playbooks, variables));
    }

    private static Stream<String> definitions(List<Descriptor> messages, List<EnumDescriptor> enums) {
        return Stream.of(
                        enums.stream()
                                .flatMap(type -> type.getValues().stream())
                                .map(value -> value.getFullName() + " = " + value.getNumber()),
                        messages.stream()
                                .flatMap(message -> message.getFields().stream())
                                .map(ReleasedApiTest::definition),
                        messages.stream()
                                .flatMap(message -> definitions(message.getNestedTypes(), message.getEnumTypes())))
                .flatMap(Function.identity());
    }

    private static String definition(FieldDescriptor field) {
        String type = field.toProto().hasTypeName()
                ? field.toProto().getTypeName()
                : field.getType().name();
        return "%s = %d, %s%s"
                .formatted(field.getFullName(), field.getNumber(), field.isRepeated() ? "repeated " : "", type);
    }
}
