package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.common.hash.Hashing;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AggregateCommandTest {
    private static final byte[] BATCH = ReferenceFiles.bytes("batches/porep-2KiB-4.json");

    @TempDir
    Path folder;

    private Path srs;
    private Path jobs;

    @BeforeEach
    void writeParameters() throws IOException {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        srs = ReferenceFiles.writeAggregationFile(folder);
        jobs = Files.createDirectory(folder.resolve("jobs"));
    }

    @Test
    void aBatchIsAggregatedAndVerifiedInEitherVersion() throws IOException {
        Path batch = Files.write(folder.resolve("batch.json"), BATCH);

        Run run = run("aggregate", batch);
        Run old = run("aggregate", "-", "--aggregate-version=1");

        assertIsAnswer(run, "porep-2KiB-4", 2);
        assertThat(run.err()).contains("aggregating: 100%").doesNotContain("warning");
        assertIsAnswer(old, "porep-2KiB-4", 1);
        assertThat(old.err()).contains("the chain takes only version 2");
        Path proof = Files.writeString(folder.resolve("proof"), old.out());
        assertThat(run("verify", "-", proof, "--aggregate-version=1").out()).isEqualTo("valid\n");
        Run wrong = run("verify", batch, proof);
        assertThat(wrong.out()).startsWith("invalid: the aggregate does not prove 4 sectors of f01000");
        assertThat(wrong.status()).isEqualTo(1);
        assertThat(run("verify", batch, Files.writeString(proof, "ab".repeat(192)))
                        .out())
                .contains("has 8212 bytes, not 192");
        assertThat(run("aggregate", batch, "--miner=7").err()).contains("f07 by --miner, but f01000 by the batch");
    }

    @Test
    void aNonInteractiveJobVerifiesWithEitherFormOfItsProof() throws IOException {
        Path job = ReferenceFiles.writeJob("sealed-2KiB-ni", jobs);
        Path partitions = writeProof("sealed-2KiB-ni", jobs);

        Run run = run("aggregate", jobs);

        assertIsAnswer(run, "sealed-2KiB-ni", 2);
        Path aggregate = Files.writeString(folder.resolve("aggregate"), run.out());
        assertThat(run("verify", job, aggregate).out()).isEqualTo("valid\n");
        assertThat(run("verify", jobs, aggregate).out()).isEqualTo("valid\n");
        Files.delete(srs);
        assertThat(run("verify", job, partitions).out()).isEqualTo("valid\n");
        assertThat(run("verify", job, aggregate).err()).contains(".srs for aggregation: it is missing");
    }

    @Test
    void everyJobThatCannotGoIntoAFoldersBatchIsNamed() throws IOException {
        Path proofs = Files.createDirectory(folder.resolve("proofs"));
        ReferenceFiles.writeJob("sealed-2KiB", jobs);
        ReferenceFiles.writeJob("sealed-2KiB-v1", jobs);
        Path post = ReferenceFiles.writeJob("winning-2KiB", jobs);
        writeProof("sealed-2KiB", proofs);

        Run run = run("aggregate", jobs, "--proofs", proofs);

        assertThat(run.err()).contains("2 of 3 jobs", "sealed-2KiB-v1.json.proof", "no aggregate of winning-2KiB");
        assertThat(run.out()).isEmpty();
        assertThat(run.status()).isEqualTo(2);
        Files.delete(post);
        writeProof("sealed-2KiB-v1", proofs);
        assertThat(run("aggregate", jobs, "--proofs", proofs).err()).contains("mixes seal proofs");
    }

    private static void assertIsAnswer(Run run, String batch, int version) {
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(ReferenceFiles.json("answers/aggregates.json")
                        .valueStream()
                        .filter(answer -> answer.required("batch").asText().equals(batch)
                                && answer.required("version").asInt() == version)
                        .map(answer -> answer.required("sha256").asText()))
                .containsExactly(Hashing.sha256()
                        .hashBytes(HexFormat.of().parseHex(run.out().strip()))
                        .toString());
    }

    private static Path writeProof(String job, Path proofs) throws IOException {
        String hex = ReferenceFiles.jobAnswers(job).stream()
                .map(ReferenceFiles.PartitionAnswer::proof)
                .collect(joining());
        return Files.writeString(proofs.resolve(job + ".json.proof"), hex, UTF_8);
    }

    private Run run(Object... arguments) {
        return Run.reading(
                BATCH,
                ObjectArrays.concat(arguments, new Object[] {"--params=" + folder, "--test-params"}, Object.class));
    }
}
