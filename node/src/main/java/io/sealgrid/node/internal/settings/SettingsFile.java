package io.sealgrid.node.internal.settings;

import io.sealgrid.node.internal.process.SmallFile;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.XmlStreamReader;

/** Lines of {@code key = value}. Not {@link java.util.Properties}, which knows no line numbers and hides repeats. */
public final class SettingsFile {
    private static final int MAX_BYTES = 1 << 16;
    private static final Pattern QUOTED = Pattern.compile("(?s)(?:\"([^\"]*)\"|'([^']*)')\\s*(?:#.*)?");
    private static final Pattern COMMENT = Pattern.compile("(?s)(?:^|\\s)#.*");

    private SettingsFile() {}

    static Map<String, Setting> read(Path file) {
        return parse(SmallFile.read(file, "settings file", MAX_BYTES), Quoting.printable(file.toString()));
    }

    /** The keys are not checked here. */
    public static Map<String, Setting> parse(byte[] content, String name) {
        Map<String, Setting> settings = new LinkedHashMap<>();
        List<String> lines = text(content, name).lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String origin = name + ", line " + (i + 1);
            int sign = line.indexOf('=');
            if (sign <= 0) {
                throw new InvalidInputException("%s: %s is not 'key = value'".formatted(origin, Quoting.quote(line)));
            }
            String key = line.substring(0, sign).strip();
            Setting earlier =
                    settings.put(key, new Setting(value(line.substring(sign + 1).strip(), origin), origin));
            if (earlier != null) {
                throw new InvalidInputException(
                        "%s: %s is already set in %s".formatted(origin, Quoting.quote(key), earlier.origin()));
            }
        }
        return settings;
    }

    private static String value(String text, String origin) {
        if (!text.startsWith("\"") && !text.startsWith("'")) {
            return COMMENT.matcher(text).replaceFirst("").strip();
        }
        Matcher quoted = QUOTED.matcher(text);
        if (!quoted.matches()) {
            throw new InvalidInputException(origin + ": the value must end with the quote that it begins with");
        }
        return quoted.group(quoted.group(1) != null ? 1 : 2);
    }

    /** UTF-8, or what a byte-order mark says. */
    private static String text(byte[] content, String name) {
        String refusal = name + " is not text in UTF-8";
        try (Reader reader = XmlStreamReader.builder().setByteArray(content).get()) {
            String text = reader.readAllAsString();
            if (text.contains("\ufffd")) {
                throw new InvalidInputException(refusal);
            }
            return text;
        } catch (IOException unknownEncoding) {
            throw new InvalidInputException(refusal, unknownEncoding);
        }
    }
}
