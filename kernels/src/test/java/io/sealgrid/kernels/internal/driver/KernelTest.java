package io.sealgrid.kernels.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CaseFormat;
import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The driver takes any arguments for any kernel, so the launchers are compared with the CUDA sources. */
class KernelTest {
    private static final Pattern KERNEL =
            Pattern.compile("(?<!define )KERNEL\\([^)]*\\)[\\s\\\\]*([\\w#]+)\\(([^)]*)\\)");
    private static final Pattern VARIANT = Pattern.compile("(_xyzz|_affine)?_(##\\w+|fr|fp2?)$");
    private static final Pattern PARAMETER = Pattern.compile("(\\*|uint32_t|uint64_t) (\\w+)[\\s\\\\]*(,|$)");
    private static final Map<Class<?>, String> TYPES =
            Map.of(DeviceBuffer.class, "*", int.class, "uint32_t", boolean.class, "uint32_t", long.class, "uint64_t");

    @Test
    void everyKernelHasOneLauncherWithItsParametersInOrder() throws IOException {
        List<String> launchers = ClassPath.from(getClass().getClassLoader()).getAllClasses().stream()
                .filter(type -> type.getPackageName().startsWith("io.sealgrid.kernels.internal"))
                .<Class<?>>map(ClassPath.ClassInfo::load)
                .filter(type -> type.isRecord() && Kernel.class.isAssignableFrom(type))
                .map(type -> CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, type.getSimpleName())
                        + parameters(type).toList())
                .toList();

        assertThat(launchers).hasSizeGreaterThan(30).containsExactlyInAnyOrderElementsOf(kernels());
    }

    private static Stream<String> parameters(Class<?> launcher) {
        return Arrays.stream(launcher.getRecordComponents())
                .filter(component -> !component.getType().isEnum())
                .flatMap(component -> TYPES.containsKey(component.getType())
                        ? Stream.of(TYPES.get(component.getType()) + " "
                                + CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, component.getName()))
                        : parameters(component.getType()));
    }

    private static Set<String> kernels() throws IOException {
        StringBuilder sources = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("src/main/cuda"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                sources.append(Files.readString(file));
            }
        }
        return KERNEL.matcher(sources)
                .results()
                .map(kernel -> VARIANT.matcher(kernel.group(1)).replaceAll("")
                        + PARAMETER
                                .matcher(kernel.group(2))
                                .results()
                                .map(parameter -> parameter.group(1) + " " + parameter.group(2))
                                .toList())
                .collect(Collectors.toSet());
    }
}
