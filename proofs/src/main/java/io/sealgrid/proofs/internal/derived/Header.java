package io.sealgrid.proofs.internal.derived;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.groth16.Section;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/** The first page of a derived key's file: lines of a name and a value, which {@code head -n 12} shows. */
record Header(Map<String, String> lines) {
    static final int BYTES = 4096;

    private static final String MAGIC = "sealgrid-derived-key ";
    private static final String VERSION = "1";
    private static final String STAGE = "stage";
    private static final String OWN_CHECKSUM = "header-checksum ";

    static Header empty(Map<String, String> facts) {
        return new Header(facts).at(Stage.EMPTY).withChecksum(Section.H, 0).withChecksum(Section.L, 0);
    }

    /** Refuses a header that is damaged, or states other facts. */
    static Header read(FileChannel file, Map<String, String> facts) throws IOException {
        ByteBuffer page = ByteBuffer.allocate(BYTES);
        Chunks.readFully(file, page, 0);
        String text = new String(page.array(), ISO_8859_1);
        if (!text.startsWith(MAGIC)) {
            throw new IOException("it is another kind of file");
        } else if (!text.startsWith(MAGIC + VERSION + "\n")) {
            throw new IOException("its format is not version " + VERSION + ", which this release reads");
        }
        Map<String, String> lines = new LinkedHashMap<>();
        text.lines()
                .skip(1)
                .takeWhile(line -> !line.startsWith(OWN_CHECKSUM))
                .map(Splitter.on(' ')::splitToList)
                .forEach(words -> lines.put(words.getFirst(), words.getLast()));
        Header header = new Header(lines);
        if (!header.text().equals(text)) {
            throw new IOException("its header is damaged");
        }
        for (Map.Entry<String, String> fact : facts.entrySet()) {
            String stated = lines.getOrDefault(fact.getKey(), "");
            if (!stated.equals(fact.getValue())) {
                throw new IOException("it was made for other parameters or another circuit: it has %s %s, not %s"
                        .formatted(fact.getKey(), Quoting.quote(stated), Quoting.quote(fact.getValue())));
            }
        }
        return header;
    }

    void write(FileChannel file) throws IOException {
        Chunks.writeFully(file, ByteBuffer.wrap(text().getBytes(ISO_8859_1)), 0);
    }

    Stage stage() {
        return Enums.getIfPresent(Stage.class, lines.getOrDefault(STAGE, "")).or(Stage.EMPTY);
    }

    Header at(Stage stage) {
        return with(STAGE, stage.name());
    }

    Header withChecksum(Section section, int checksum) {
        return with(checksumName(section), HexFormat.of().toHexDigits(checksum));
    }

    void requireChecksum(Section section, int checksum) throws IOException {
        if (!equals(withChecksum(section, checksum))) {
            throw new IOException("it is damaged: its points do not have their " + checksumName(section));
        }
    }

    private Header with(String name, String value) {
        Map<String, String> changed = new LinkedHashMap<>(lines);
        changed.put(name, value);
        return new Header(changed);
    }

    private String text() {
        StringBuilder text = new StringBuilder(MAGIC + VERSION + "\n");
        lines.forEach((name, value) -> text.append(name + " " + value + "\n"));
        int checksum = Hashing.crc32c().hashString(text, ISO_8859_1).asInt();
        return Strings.padEnd(text + OWN_CHECKSUM + HexFormat.of().toHexDigits(checksum), BYTES, '\n');
    }

    private static String checksumName(Section section) {
        return section == Section.H ? "basis-checksum" : "l-checksum";
    }
}
