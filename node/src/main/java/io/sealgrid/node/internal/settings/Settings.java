package io.sealgrid.node.internal.settings;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The values of options that the command line leaves out: from {@code SEALGRID_*} variables, or else from one file. */
public final class Settings {
    /** The options that describe a host or a farm, not one run. docs/configuration.md lists them. */
    public static final List<String> KEYS = List.of(
            "params",
            "test-params",
            "derived",
            "ipfs-gateway",
            "circuits",
            "devices",
            "device-memory",
            "srs-memory",
            "keep-loaded",
            "witness-threads",
            "device-timeout",
            "listen",
            "http",
            "state",
            "insecure",
            "cluster",
            "tls",
            "config",
            "miner",
            "at-once",
            "priority",
            "winning-patience",
            "window-patience",
            "seal-patience",
            "timeout");

    public static final String FILE_VARIABLE = "SEALGRID_SETTINGS";

    private static final String PREFIX = "SEALGRID_";

    /** Those of the launcher and the build. */
    private static final List<String> OTHER_VARIABLES =
            List.of(FILE_VARIABLE, "SEALGRID_JAVA_OPTS", "SEALGRID_CUDA_ARCHS");

    /** Kubernetes sets such variables in every pod for each service whose name begins with "sealgrid". */
    private static final Pattern SERVICE_LINK = Pattern.compile(".*_(SERVICE_HOST|PORT)(_.*)?");

    /** Two make parameters of their own, and must not touch the host's folder unasked. Nor must the self-test. A list of jobs is the whole farm's unless a flag narrows it. */
    private static final Set<String> NOT_SETTINGS = Set.of(
            "bench params",
            "bench test-params",
            "generate params",
            "jobs miner",
            "selftest params",
            "selftest circuits");

    /** These describe the host's node. Another process with an option of that name needs a value of its own. */
    private static final Set<String> OF_THE_NODE = Set.of("listen", "http", "state", "insecure");

    private static final Set<String> NODE_COMMANDS = Set.of("node", "doctor");

    private final Map<String, Setting> variables = new HashMap<>();
    private final Map<String, Setting> inFile;
    private final Path fileFolder;

    public Settings(Map<String, String> environment, Map<String, Setting> inFile, Path fileFolder) {
        this.inFile = inFile;
        this.fileFolder = fileFolder;
        new TreeMap<>(environment).forEach(this::addVariable);
        inFile.forEach((key, setting) -> {
            if (!KEYS.contains(key)) {
                throw unknown(setting.origin() + ": there is no setting ", key, KEYS);
            }
        });
    }

    /** Without a file from the command line, it reads the one that the environment names, if any. */
    public static Settings load(Map<String, String> environment, @Nullable Path given) {
        String inherited = environment.getOrDefault(FILE_VARIABLE, "");
        if (given == null && inherited.isEmpty()) {
            return new Settings(environment, Map.of(), Path.of(""));
        }
        Path file = given == null ? Path.of(inherited) : given;
        return new Settings(environment, SettingsFile.read(file), file.resolveSibling(""));
    }

    public static String variable(String key) {
        return PREFIX + key.toUpperCase(Locale.ROOT).replace('-', '_');
    }

    @Nullable
    public String valueOf(ArgSpec argument) {
        return find(argument).map(setting -> value(setting, argument)).orElse(null);
    }

    /** An empty value counts as none. */
    public Optional<Setting> find(ArgSpec argument) {
        String key = argument instanceof OptionSpec option
                ? option.longestName().replaceFirst("^--", "")
                : argument.descriptionKey();
        String command = argument.command().name();
        if (NOT_SETTINGS.contains(command + " " + key)
                || (OF_THE_NODE.stream().anyMatch(own -> own.equals(key)) && !NODE_COMMANDS.contains(command))) {
            return Optional.empty();
        }
        return Optional.ofNullable(variables.getOrDefault(key, inFile.get(key)))
                .filter(setting -> !setting.value().isEmpty());
    }

    private String value(Setting setting, ArgSpec argument) {
        String value = setting.value();
        if (!value.equals(Quoting.printable(value))) {
            throw new InvalidInputException(setting.origin() + ": the value has a control character or invisible mark");
        } else if (argument.type() == boolean.class) {
            return switch (value.toLowerCase(Locale.ROOT)) {
                case "true", "yes", "on", "1" -> "true";
                case "false", "no", "off", "0" -> "false";
                default ->
                    throw new InvalidInputException(
                            "%s: %s is neither true nor false".formatted(setting.origin(), Quoting.quote(value)));
            };
        } else if (argument.type() == Path.class && inFile.containsValue(setting)) {
            return fileFolder.resolve(value).toString();
        }
        return argument.isMultiValue() ? value.replaceAll("\\s*,\\s*", ",") : value;
    }

    private void addVariable(String name, String value) {
        if (!name.startsWith(PREFIX)
                || OTHER_VARIABLES.contains(name)
                || SERVICE_LINK.matcher(name).matches()) {
            return;
        }
        List<String> names = KEYS.stream().map(Settings::variable).toList();
        if (!names.contains(name)) {
            throw unknown(
                    "sealgrid knows no variable ",
                    name,
                    Stream.concat(names.stream(), OTHER_VARIABLES.stream()).toList());
        }
        if (!value.isEmpty()) {
            variables.put(KEYS.get(names.indexOf(name)), new Setting(value, "the variable " + name));
        }
    }

    private static InvalidInputException unknown(String start, String word, List<String> known) {
        return new InvalidInputException(start
                + Quoting.quote(word)
                + Spelling.nearest(word, known)
                        .map(meant -> "; did you mean " + meant + "?")
                        .orElse("; there are " + String.join(", ", known)));
    }
}
