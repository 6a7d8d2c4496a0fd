package io.sealgrid.proofs.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.input.BatchReader;
import io.sealgrid.proofs.input.JobReader;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.OfficialFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.tukaani.xz.XZInputStream;

/**
 * Jobs, test keys and right answers that were made with Filecoin's own libraries (filecoin-proofs-api 19.1.0,
 * bellperson 0.27). Every job is of miner 1000, and every key and proof is of the test key with the label "test".
 */
public final class ReferenceFiles {
    /** Jobs that come from really sealing random data. */
    public static final List<String> SEALED_JOBS =
            List.of("sealed-2KiB", "sealed-2KiB-v1", "sealed-2KiB-synthetic", "sealed-2KiB-ni", "sealed-8MiB");

    /** Jobs in which only the challenged nodes obey the sealing rules. */
    public static final List<String> FABRICATED_JOBS = List.of("porep-2KiB", "porep-8MiB", "porep-512MiB");

    /** Fabricated jobs that are too big to keep here; reading one skips the test without {@link SharedFiles}. */
    public static final List<String> FULL_SIZE_JOBS = List.of("porep-32GiB", "porep-64GiB");

    /** Fabricated PoSt and SnapDeals jobs. Those of SnapDeals from 512 MiB up need {@link SharedFiles}. */
    public static final List<String> REQUEST_JOBS = List.of(
            "window-2KiB",
            "window-2KiB-padded",
            "window-2KiB-three-partitions",
            "window-2KiB-three-partitions-v1",
            "window-8MiB",
            "window-512MiB",
            "winning-2KiB",
            "winning-8MiB",
            "winning-512MiB",
            "winning-32GiB",
            "winning-64GiB",
            "snap-2KiB",
            "snap-8MiB",
            "snap-512MiB",
            "snap-32GiB",
            "snap-64GiB");

    /** Jobs of 80 MB that nobody keeps. Reading one skips the test unless {@code -Djobs} is a folder with it. */
    public static final List<String> FULL_WINDOW_JOBS = List.of("window-32GiB", "window-64GiB");

    /** The right result for one partition of a job; {@code proof} is 192 bytes in hex. */
    public record PartitionAnswer(
            String circuit, int partition, String witnessFingerprint, String proof, long ones, long nonBits) {}

    private ReferenceFiles() {}

    /** The file of a job such as {@code sealed-2KiB}. */
    public static byte[] job(String name) {
        if (FULL_WINDOW_JOBS.contains(name)) {
            return SharedFiles.fabricated(name + ".json");
        }
        byte[] packed = hereOrShared("jobs/" + name + ".json.xz");
        try (InputStream in = new XZInputStream(new ByteArrayInputStream(packed))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ProofJob readJob(String name) {
        return JobReader.read(new ByteArrayInputStream(job(name)));
    }

    /** Writes {@link #job} as {@code NAME.json} in a folder. */
    public static Path writeJob(String name, Path folder) {
        return write(folder.resolve(name + ".json"), job(name));
    }

    public static List<PartitionAnswer> jobAnswers(String name) {
        return json("answers/" + name + ".job.json")
                .valueStream()
                .map(answer -> new PartitionAnswer(
                        answer.required("circuit").asText(),
                        answer.required("partition").asInt(),
                        answer.required("witness_fingerprint").asText(),
                        answer.required("proof").asText(),
                        answer.required("ones").asLong(),
                        answer.required("non_bits").asLong()))
                .toList();
    }

    /** The counts, file name and matrix fingerprints of a circuit such as {@code porep-2KiB}. */
    public static JsonNode circuitAnswer(String circuit) {
        return json("answers/" + circuit + ".circuit.json");
    }

    /** The test {@code .vk} file of a circuit. Those of the full Window PoSts need {@link SharedFiles}. */
    public static byte[] verifyingKey(String circuit) {
        return hereOrShared("keys/" + officialName(circuit) + ".vk");
    }

    /** Writes {@link #verifyingKey} under its official name in a folder. */
    public static Path writeVerifyingKey(String circuit, Path folder) {
        return write(folder.resolve(officialName(circuit) + ".vk"), verifyingKey(circuit));
    }

    /** A batch such as {@code porep-2KiB-4}, with valid proofs. */
    public static SealBatch batch(String name) {
        return BatchReader.read(new ByteArrayInputStream(bytes("batches/" + name + ".json")));
    }

    /** Writes the test {@code .srs} file, which serves 128 partition proofs, under its official name in a folder. */
    public static Path writeAggregationFile(Path folder) {
        String name = OfficialFiles.AGGREGATION.name();
        return write(folder.resolve(name), bytes("keys/" + name));
    }

    /** The SHA-256, in hex, of the test {@code .params} file that bellperson's generator writes for a circuit. */
    public static String paramsSha256(String circuit) {
        String file = officialName(circuit) + ".params";
        return new String(bytes("answers/params.sha256"), UTF_8)
                .lines()
                .filter(line -> line.endsWith(file))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no digest for " + circuit));
    }

    /** A JSON file such as {@code answers/seal-inputs.json}. */
    public static JsonNode json(String file) {
        return parse(bytes(file));
    }

    /** A file such as {@code jobs/sealed-2KiB.json.xz}, as it is. */
    public static byte[] bytes(String file) {
        try (InputStream in = ReferenceFiles.class.getResourceAsStream(file)) {
            if (in == null) {
                throw new IllegalArgumentException("no reference file " + file);
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JsonNode parse(byte[] json) {
        try {
            return new ObjectMapper().readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] hereOrShared(String file) {
        return ReferenceFiles.class.getResource(file) != null ? bytes(file) : SharedFiles.bytes("reference/" + file);
    }

    private static String officialName(String circuit) {
        return circuitAnswer(circuit).required("params_file").asText().replace(".params", "");
    }

    private static Path write(Path file, byte[] content) {
        try {
            return Files.write(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
