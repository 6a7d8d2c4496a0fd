package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.codec.JsonCursor.Fields;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.internal.vanilla.MerklePath;
import io.sealgrid.proofs.internal.vanilla.MerklePath.Level;
import io.sealgrid.proofs.internal.vanilla.Opening;
import io.sealgrid.proofs.internal.vanilla.Opening.Column;
import io.sealgrid.proofs.internal.vanilla.Opening.Columns;
import io.sealgrid.proofs.internal.vanilla.Openings;
import io.sealgrid.proofs.porep.SealProof;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** {@code vanilla_proofs}, as serde writes rust-fil-proofs' types in JSON. */
final class JsonOpenings {
    private record Labels(long node, List<Fr> rows) {}

    private final JsonCursor json;

    private JsonOpenings(JsonCursor json) {
        this.json = json;
    }

    /** The object's one key is the name of a seal proof, of which only the size counts. */
    static void read(JsonCursor json, JobDraft job) throws IOException {
        for (Fields fields = json.fields(); fields.next(); ) {
            if (fields.key().startsWith("stackeddrg")) {
                new JsonOpenings(json)
                        .partitions(job.beginOpenings(
                                SealProof.ofName(fields.spelling()).size()));
            } else {
                json.skip();
            }
        }
    }

    private void partitions(Openings openings) throws IOException {
        for (json.beginList(); json.nextItem(); ) {
            openings.beginPartition();
            for (json.beginList(); json.nextItem(); ) {
                openings.add(this::opening);
            }
        }
    }

    private Opening opening() throws IOException {
        MerklePath data = null;
        MerklePath replica = null;
        Columns columns = null;
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "comm_d_proofs" -> data = path();
                case "comm_r_last_proof" -> replica = path();
                case "replica_column_proofs" -> columns = columns();
                default -> json.skip();
            }
        }
        return new Opening(
                json.required(data, "comm_d_proofs"),
                json.required(replica, "comm_r_last_proof"),
                json.required(columns, "replica_column_proofs"));
    }

    private Columns columns() throws IOException {
        Column own = null;
        List<Column> drg = null;
        List<Column> expander = null;
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "c_x" -> own = column();
                case "drg_parents" -> drg = json.list(this::column);
                case "exp_parents" -> expander = json.list(this::column);
                default -> json.skip();
            }
        }
        return new Columns(
                json.required(own, "c_x"), json.required(drg, "drg_parents"), json.required(expander, "exp_parents"));
    }

    private Column column() throws IOException {
        Labels found = null;
        MerklePath path = null;
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "column" -> found = labels();
                case "inclusion_proof" -> path = path();
                default -> json.skip();
            }
        }
        Labels labels = json.required(found, "column");
        return new Column(labels.node(), labels.rows(), json.required(path, "inclusion_proof"));
    }

    private Labels labels() throws IOException {
        Long node = null;
        List<Fr> rows = null;
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "index" -> node = json.unsigned();
                case "rows" -> rows = json.list(json::element);
                default -> json.skip();
            }
        }
        return new Labels(json.required(node, "index"), json.required(rows, "rows"));
    }

    private MerklePath path() throws IOException {
        return json.field("data", this::pathVariant);
    }

    private MerklePath pathVariant() throws IOException {
        MerklePath path = null;
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "single", "sub", "top" -> {
                    if (path != null) {
                        throw json.problem("is a second path in the place of one");
                    }
                    path = pathParts();
                }
                default -> json.skip();
            }
        }
        return json.required(path, "Single, Sub or Top");
    }

    private MerklePath pathParts() throws IOException {
        Fr root = null;
        Fr leaf = null;
        List<Level> base = null;
        List<Level> sub = List.of();
        List<Level> top = List.of();
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "root" -> root = json.element();
                case "leaf" -> leaf = json.element();
                case "path", "base_proof" -> base = levels();
                case "sub_proof" -> sub = levels();
                case "top_proof" -> top = levels();
                default -> json.skip();
            }
        }
        List<Level> levels = Stream.of(json.required(base, "path or base_proof"), sub, top)
                .flatMap(List::stream)
                .toList();
        return new MerklePath(json.required(root, "root"), json.required(leaf, "leaf"), levels);
    }

    private List<Level> levels() throws IOException {
        return json.field("path", () -> json.list(this::level));
    }

    private Level level() throws IOException {
        List<Fr> siblings = null;
        Long index = null;
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "hashes" -> siblings = json.list(json::element);
                case "index" -> index = json.unsigned();
                default -> json.skip();
            }
        }
        return new Level(json.required(siblings, "hashes"), json.required(index, "index"));
    }
}
