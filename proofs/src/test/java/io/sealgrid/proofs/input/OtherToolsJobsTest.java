package io.sealgrid.proofs.input;

import static io.sealgrid.proofs.input.Jobs.JSON;
import static io.sealgrid.proofs.input.Jobs.base64;
import static io.sealgrid.proofs.input.Jobs.utf8;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.internal.draft.RequestDraft;
import io.sealgrid.proofs.internal.forms.JobFile;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files of the batch sealer, the proof market, lotus-bench's updates, gpuproxy and cuzk-bench. */
class OtherToolsJobsTest {
    private static final ReadOptions SECTOR_1 = ReadOptions.none().withSector(1);
    private static final ProofJob SEALED = ReferenceFiles.readJob("sealed-2KiB");

    @ParameterizedTest
    @CsvSource({
        "commit-phase1-output, sealed-2KiB",
        "proofshare-porep.json, sealed-2KiB",
        "task-in-base64.txt, sealed-2KiB",
        "snap-vanilla-list.json, snap-2KiB"
    })
    void aSampleIsItsReferenceJob(String sample, String job) {
        assertThat(read(Jobs.sample(sample))).isEqualTo(ReferenceFiles.readJob(job));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sealed-2KiB-v1",
                "sealed-2KiB-synthetic",
                "sealed-2KiB-ni",
                "sealed-8MiB",
                "porep-512MiB",
                "porep-32GiB"
            })
    void theBatchSealersOutputTellsItsSizeAndSealProof(String job) throws IOException {
        assertThat(read(BincodeWriter.bare(job))).isEqualTo(ReferenceFiles.readJob(job));
    }

    @Test
    void itAsksForWhatItDoesNotName() {
        byte[] file = Jobs.sample("commit-phase1-output");
        Jobs.assertRefused(file).withMessageEndingWith("give it with --sector");
        Jobs.assertRefused(file, SECTOR_1.withMiner(new MinerId(7))).withMessageStartingWith("wrong miner or sector");
        assertRefused(Arrays.copyOf(file, file.length - 1)).withMessageContaining("cut short");
        assertRefused(Bytes.concat(file, file)).withMessageEndingWith("a file holds one job");
    }

    @ParameterizedTest
    @ValueSource(strings = {"snap-2KiB", "snap-8MiB", "snap-32GiB"})
    void anUpdateMayBeAListOrTheMarketsPayload(String job) throws IOException {
        ObjectNode request = Requests.of(job);
        ProofJob update = Requests.read(request);

        assertThat(Requests.read(request.get("vanilla_proofs").toPrettyString()))
                .isEqualTo(update);
        assertThat(Requests.read(Requests.forTheMarket(request))).isEqualTo(update);
    }

    @Test
    void theMarketsPayloadIsHeldToWhatItSays() throws IOException {
        ObjectNode porep = (ObjectNode) JSON.readTree(Jobs.sample("proofshare-porep.json"));
        porep.withObject("SectorID").put("Miner", 7);
        assertRefused(utf8(porep)).withMessageContaining("miner f07 (by the file's SectorID/Miner)");

        ObjectNode snap = Requests.forTheMarket(Requests.of("snap-2KiB"));
        snap.withObject("Snap").remove("old_r");
        assertRefused(utf8(snap)).withMessage("comm_r_old has 0 bytes, not 32");
    }

    @Test
    void theMarketsKeysMayStillMeanSomethingElse() {
        String others = "\"SectorID\":\"s-t01000-1\",\"PoRep\":true,\"Snap\":false";
        assertThat(Requests.read(Jobs.with(others, Jobs.envelope(Jobs.output("sealed-2KiB")))))
                .isEqualTo(SEALED);
    }

    @Test
    void anyFormMayBeInBase64AsToolsPrintIt() throws IOException {
        String output = base64(Jobs.output("sealed-2KiB"));
        byte[] bincode = BincodeWriter.of("sealed-2KiB");
        assertThat(List.of(
                        utf8(output + "\n"),
                        utf8('"' + output + "\"\n"),
                        (output + "\r\n").getBytes(UTF_16),
                        Base64.getMimeEncoder().encode(bincode),
                        Base64.getUrlEncoder().withoutPadding().encode(Jobs.gzip(bincode)),
                        Jobs.gzip(utf8(output))))
                .allSatisfy(file -> assertThat(read(file)).isEqualTo(SEALED));
        assertRefused(utf8(base64(output))).withMessageStartingWith("decoded as base64: this is not a job");
    }

    @ParameterizedTest
    @ValueSource(strings = {"post-vanilla-list.json", "post-vanilla.bin"})
    void vanillaProofsOfAPoStLackTheRandomness(String sample) {
        assertRefused(Jobs.sample(sample)).withMessageContaining("do not hold its randomness");
    }

    @ParameterizedTest
    @ValueSource(strings = {"window-2KiB", "window-512MiB", "winning-8MiB", "winning-32GiB", "winning-64GiB"})
    void andTheRequestThatIsSuggestedIsTheirs(String job) {
        ObjectNode request = Requests.of(job);
        byte[] one = Requests.vanillaProofs(request).getFirst();
        // Sector 0 begins as gevulot's files do.
        Arrays.fill(one, 0, Long.BYTES, (byte) 0);

        assertThat(List.of(
                        utf8(request.get("vanilla_proofs")),
                        one,
                        Base64.getEncoder().encode(one)))
                .allSatisfy(file -> assertRefused(file)
                        .withMessageContaining(
                                "\"proof_kind\": %s, \"registered_proof\": %s,",
                                request.get("proof_kind"), request.get("registered_proof")));
    }

    @Test
    void aListOfSomethingElseIsNamed() {
        assertRefused(utf8("[\"AAAA\"]")).withMessageStartingWith("item 0 is not a vanilla proof of SnapDeals");
        assertRefused(utf8("[\"AAAA\",7]")).withMessage("/1 must be base64");
    }

    /** A gateway sets aside the memory of a sector, and 256 MiB of zeros fit in a small compressed request. */
    @Test
    void whereOnlyASectorWillDoNoOtherJobIsKept() throws IOException {
        ObjectNode update = Requests.of("snap-2KiB");
        for (Object other : List.of(update, Requests.forTheMarket(update), Requests.of("window-2KiB"))) {
            RequestDraft kept = JobFile.parseSector(new ByteArrayInputStream(utf8(other)), new JobDraft()).request;

            assertThat(kept.vanillaProofs).isNotEmpty().allMatch(proof -> proof.length == 0);
            assertThat(kept.fields.values()).allMatch(value -> value.length <= Fr.BYTES);
            Jobs.assertRefused(utf8(other)).withMessageStartingWith("this is not the output of Commit Phase 1");
        }
        ProofRequest porep = new ProofRequest(CircuitId.Kind.POREP, 0)
                .sealedSector(1, new ByteArrayInputStream(Jobs.sample("snap-vanilla-list.json")));
        assertThatExceptionOfType(InvalidInputException.class)
                .isThrownBy(porep::read)
                .withMessageContaining("but a list such as an update");
    }

    @Property(tries = 300)
    void noRefusalShowsGarbledBytes(@ForAll Random random) {
        byte[] noise = new byte[random.nextInt(1, 200)];
        random.nextBytes(noise);
        assertThat(List.of(
                        noise,
                        Base64.getEncoder().encode(noise),
                        utf8(Jobs.envelopeOfBase64(Base64.getEncoder().encodeToString(noise)))))
                .allSatisfy(file -> assertRefused(file).withMessageMatching("\\p{Print}+"));
    }

    private static ProofJob read(byte[] file) {
        return JobReader.read(new ByteArrayInputStream(file), SECTOR_1);
    }

    private static ThrowableAssertAlternative<InvalidInputException> assertRefused(byte[] file) {
        return assertThatExceptionOfType(InvalidInputException.class).isThrownBy(() -> read(file));
    }
}
