package io.sealgrid.proofs.aggregate;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.input.BatchReader;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.testing.FuzzTarget;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The parsers of aggregation. */
public final class AggregateTargets {
    private static final SealBatch TWO = ReferenceFiles.batch("porep-2KiB-2");

    private AggregateTargets() {}

    public record Batches() implements FuzzTarget {
        @Override
        public List<byte[]> seeds() {
            byte[] file = ReferenceFiles.bytes("batches/porep-2KiB-2.json");
            return List.of(file, new String(file, UTF_8).getBytes(UTF_16));
        }

        @Override
        public void read(byte[] input) {
            BatchReader.read(new ByteArrayInputStream(input)).binding();
        }
    }

    /** The parser and the verifier behind it, which must accept the one right aggregate alone. */
    public static final class Aggregates implements FuzzTarget {
        private final Aggregator aggregator;
        private final byte[] right;

        public Aggregates(Path scratch) {
            ReferenceFiles.writeVerifyingKey("porep-2KiB", scratch);
            ReferenceFiles.writeAggregationFile(scratch);
            aggregator = new Aggregator(scratch, true);
            right = aggregator.aggregate(TWO);
        }

        @Override
        public List<byte[]> seeds() {
            return List.of(right.clone());
        }

        @Override
        public void read(byte[] input) {
            if (!aggregator.verify(TWO, input)) {
                throw new InvalidInputException("rejected");
            }
            assertThat(input).isEqualTo(right);
        }
    }

    public record SrsFiles(Path scratch) implements FuzzTarget {
        @Override
        public List<byte[]> seeds() throws IOException {
            Files.deleteIfExists(folder().aggregationFile());
            folder().writeTestAggregationFile("test", 2, Progress.NONE);
            return List.of(Files.readAllBytes(folder().aggregationFile()));
        }

        @Override
        public void read(byte[] input) throws IOException {
            Files.write(folder().aggregationFile(), input);
            new Aggregator(scratch, true).prepare(TWO);
        }

        private ParameterFolder folder() {
            return new ParameterFolder(scratch, true);
        }
    }
}
