package io.sealgrid.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class JvmOptionsTest {
    @Test
    void theJarOpensThePackagesWithWhichTheTestsRun() throws IOException {
        List<String> opened = Files.readAllLines(Path.of("../cluster-config/jvm.options")).stream()
                .filter(line -> line.startsWith("--add-opens="))
                .map(line -> line.substring(line.indexOf('=') + 1, line.lastIndexOf('=')))
                .toList();

        assertThat(Path.of("pom.xml")).content().contains("<Add-Opens>" + String.join(" ", opened) + "</Add-Opens>");
    }
}
