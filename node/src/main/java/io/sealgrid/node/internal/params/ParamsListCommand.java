package io.sealgrid.node.internal.params;

import com.google.common.collect.ImmutableMap;
import io.sealgrid.node.internal.options.FolderOption;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.params.OfficialFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        description = "List the official files, and show which of them a folder has. It reads none of them.",
        footer = {"", "Example: sealgrid params list --params /var/tmp/filecoin-proof-parameters"})
public final class ParamsListCommand implements Callable<Integer> {
    private static final String ROW = "%-16s%-22s%s";

    /** The sizes are those in the folder, and 0 for what is not there. */
    private record Row(String circuit, OfficialFiles.Entry entry, boolean present, long bytes, long partBytes) {
        static Row of(String circuit, OfficialFiles.Entry entry, Optional<Path> folder) {
            return folder.map(dir -> {
                        File file = dir.resolve(entry.name()).toFile();
                        return new Row(circuit, entry, file.isFile(), file.length(), new File(file + ".part").length());
                    })
                    .orElse(new Row(circuit, entry, false, 0, 0));
        }

        String line() {
            String state = present ? Sizes.format(bytes) : partBytes > 0 ? Sizes.format(partBytes) + " so far" : "-";
            return ROW.formatted(circuit, state, entry.name());
        }

        Map<String, Object> json() {
            return ImmutableMap.of(
                    "circuit", circuit,
                    "name", entry.name(),
                    "cid", entry.cid(),
                    "digest", entry.digest(),
                    "present", present,
                    "bytes", bytes,
                    "part_bytes", partBytes);
        }
    }

    private final Context context;

    @Mixin
    FolderOption params = new FolderOption();

    @Option(names = "--json", description = "Print JSON, with each file's CID and digest.")
    boolean json;

    public ParamsListCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        Optional<Path> folder = params.find(context);
        Stream<Row> ofCircuits = CircuitId.all().stream()
                .flatMap(circuit -> Stream.of(
                                OfficialFiles.of(circuit).params(),
                                OfficialFiles.of(circuit).vk())
                        .map(entry -> Row.of(circuit.toString(), entry, folder)));
        List<Row> rows = Stream.concat(ofCircuits, Stream.of(Row.of("aggregation", OfficialFiles.AGGREGATION, folder)))
                .toList();
        if (json) {
            context.print(Json.pretty(rows.stream().map(Row::json).toList()));
            return ExitCode.OK;
        }
        context.print(ROW.formatted("CIRCUIT", "IN THE FOLDER", "FILE"));
        for (Row row : rows) {
            context.print(row.line());
        }
        return ExitCode.OK;
    }
}
