package io.sealgrid.node.fuzz;

import io.sealgrid.node.cli.CommandTargets;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.AggregateTargets;
import io.sealgrid.proofs.input.JobTargets;
import io.sealgrid.proofs.params.KeyTargets;
import io.sealgrid.proofs.testing.FuzzTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Jazzer's entry. An input's first byte chooses among the parsers of the run, and the rest is the file. */
public final class Fuzzer {
    static final List<String> PARSERS = List.of(
            "json",
            "bincode",
            "compressed",
            "request",
            "batch-sealer",
            "market",
            "vanilla-list",
            "base64",
            "params",
            "vk",
            "proof",
            "settings",
            "batch",
            "aggregate",
            "srs");

    private static final List<FuzzTarget> TARGETS = new ArrayList<>();

    private Fuzzer() {}

    static FuzzTarget target(String parser, Path scratch) throws IOException {
        return switch (parser) {
            case "json" -> JobTargets.JSON;
            case "bincode" -> JobTargets.BINCODE;
            case "compressed" -> JobTargets.COMPRESSED;
            case "request" -> JobTargets.REQUEST;
            case "batch-sealer" -> JobTargets.BATCH_SEALER;
            case "market" -> JobTargets.MARKET;
            case "vanilla-list" -> JobTargets.VANILLA_LIST;
            case "base64" -> JobTargets.BASE64;
            case "params" -> new KeyTargets.Params(scratch);
            case "vk" -> new KeyTargets.Vk();
            case "proof" -> new CommandTargets.Proofs();
            case "settings" -> new CommandTargets.SettingsFiles();
            case "batch" -> new AggregateTargets.Batches();
            case "aggregate" -> new AggregateTargets.Aggregates(Files.createDirectories(scratch.resolve(parser)));
            case "srs" -> new AggregateTargets.SrsFiles(Files.createDirectories(scratch.resolve(parser)));
            default -> throw new IllegalArgumentException("the parsers are " + PARSERS + ", not " + parser);
        };
    }

    public static void fuzzerInitialize(String[] parsers) throws IOException {
        for (String parser : parsers) {
            TARGETS.add(target(parser, Path.of("scratch")));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) {
            return;
        }
        try {
            TARGETS.get(Byte.toUnsignedInt(input[0]) % TARGETS.size()).read(Arrays.copyOfRange(input, 1, input.length));
        } catch (InvalidInputException refusal) {
            String message = String.valueOf(refusal.getMessage());
            if (message.isBlank() || message.equals("null") || message.endsWith(": null")) {
                throw new AssertionError("a refusal gives no reason", refusal);
            } else if (message.chars().anyMatch(Character::isISOControl)) {
                throw new AssertionError("a refusal is not one line of plain text", refusal);
            }
        }
    }
}
