package io.sealgrid.proofs.input;

import static io.sealgrid.proofs.input.Jobs.assertRefused;
import static io.sealgrid.proofs.input.Jobs.base64;
import static io.sealgrid.proofs.input.Jobs.envelope;
import static io.sealgrid.proofs.input.Jobs.envelopeOfBase64;
import static io.sealgrid.proofs.input.Jobs.utf8;
import static io.sealgrid.proofs.input.Jobs.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Bytes;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.sector.MinerId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that are not one whole job, and files that disagree with themselves or with the caller. */
class BadFileTest {
    private static final ObjectNode OUTPUT = Jobs.output("sealed-2KiB");
    private static final String ENVELOPE = envelope(OUTPUT);
    private static final List<byte[]> FORMS = forms();

    private static List<byte[]> forms() {
        try {
            byte[] file = utf8(ENVELOPE);
            byte[] bare = utf8(with("\"sector_id\":1", OUTPUT));
            return List.of(
                    file, bare, BincodeWriter.of("sealed-2KiB"), Jobs.gzip(file), Jobs.xz(file), Zstd.compress(file));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void aWrongMinerIsNamedWithWhereItCameFrom() {
        assertRefused(utf8(ENVELOPE), ReadOptions.none().withMiner(new MinerId(1001)))
                .withMessageContaining("wrong miner or sector")
                .withMessageContaining("sector 1 of miner f01001 (by the option --miner)");
        assertRefused(with("\"Miner\":\"f01002\"", ENVELOPE))
                .withMessageContaining("sector 1 of miner f01002 (by the file's Miner)");
        assertRefused(utf8(OUTPUT), ReadOptions.none().withSector(-1))
                .withMessageContaining("sector 18446744073709551615 of miner f01000 (the default: give the right one");
    }

    @Test
    void optionsThatContradictTheFileAreNamed() throws IOException {
        ReadOptions otherMiner = ReadOptions.none().withMiner(new MinerId(7));
        assertRefused(utf8(with("\"Miner\":\"f01000\"", ENVELOPE)), otherMiner)
                .withMessage("the miner is f07 by the option --miner, but f01000 by the file's Miner");
        assertRefused(BincodeWriter.of("sealed-2KiB"), otherMiner)
                .withMessage("the miner is f07 by the option --miner, but f01000 by the file");
        assertRefused(utf8(ENVELOPE), ReadOptions.none().withSector(2))
                .withMessage("the sector number is 2 by the option --sector, but 1 by the file's SectorNum");
    }

    @Test
    void aBareOutputAsksForItsSector() {
        assertRefused(OUTPUT.toString()).withMessage("the job does not name its sector: give it with --sector");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "miner_id":1000,"prover_id":[1,0,0,0] | the miner is f01000 by the file's miner_id, but f01 by the file's prover_id
            "prover_id":[1,1,0,0]                 | is not that of a miner
            "Miner":"f1abc"                       | the file's Miner: "f1abc" is not a miner id
            "ProofType":10                        | _Feat_SyntheticPoRep by the file's ProofType, but StackedDrg2KiBV1_1 by the file's registered_proof
            "ProofType":20                        | 20 is not the number of a registered seal proof
            "Sector":{"Number":2}                 | the sector number is 2 by the file's Sector/Number, but 1
            "sectornum":1                         | /SectorNum is given twice
            "c1out":7                             | /c1out must be base64 or an object
            "a":nonsense                          | the JSON is malformed in line 1: Unrecognized token 'nonsense'
            """)
    void aBadMemberIsNamed(String members, String message) {
        assertRefused(with(members, ENVELOPE)).withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                 | the job is empty
            '  '               | not a job in JSON, bincode or base64
            <html>404</html>   | not a job in JSON, bincode or base64
            // sector 1        | it begins with "// sector 1"
            [{}]               | not a job in JSON, bincode or base64
            {}                 | this is not the output of Commit Phase 1
            {"Phase1Out":null} | this is not the output of Commit Phase 1
            {"Phase1Out":""}   | the file's Phase1Out is not the base64 of a JSON object
            {"Phase1Out":"e30*"}     | "*" cannot be in base64
            {"Phase1Out":"e30\\x"}   | "\\x" cannot be in base64
            {"Phase1Out":"e3\\u00zz"} | cannot be in base64
            {"Phase1Out":"e30=e30="} | the base64 goes on after its padding
            {"Phase1Out":"e30gI"}    | the base64 ends in the middle of a byte
            """)
    void anotherKindOfFileIsNamed(String file, String message) {
        assertRefused(file).withMessageContaining(message);
    }

    @Test
    void twoJobsInOneFileAreRefused() throws IOException {
        byte[] bincode = BincodeWriter.of("sealed-2KiB");
        assertRefused(ENVELOPE + "\n" + ENVELOPE).withMessageEndingWith("a file holds one job");
        assertRefused(envelopeOfBase64(base64(OUTPUT + "" + OUTPUT))).withMessageEndingWith("a file holds one job");
        assertRefused(with("\"c1out\":" + OUTPUT, ENVELOPE)).withMessageEndingWith("a file holds one job");
        assertRefused(Bytes.concat(bincode, bincode)).withMessageEndingWith("a file holds one job");
    }

    @Test
    void aWrongChecksumAfterTheJobIsNoticed() throws IOException {
        byte[] packed = Jobs.gzip(utf8(ENVELOPE));
        packed[packed.length - 8] ^= 1;
        assertRefused(packed).withMessageContaining("the gzip data cannot be decompressed");
    }

    @Test
    void messagesBeginWithTheFile(@TempDir Path folder) throws IOException {
        Path empty = Files.createFile(folder.resolve("empty\n.json"));
        assertFileRefused(empty, folder + "/empty?.json: the job is empty");
        assertFileRefused(folder.resolve("absent"), folder + "/absent: no such file or folder; check the path");
        assertFileRefused(folder, folder + ": this is a folder, not a job");
    }

    @Property
    void aFileThatIsCutShortSaysSo(@ForAll @IntRange(max = 5) int form, @ForAll Random random) {
        byte[] file = FORMS.get(form);
        int longestMagic = 6;
        int near = random.nextInt(1, 30);
        int length = random.nextBoolean() ? file.length - near : random.nextInt(longestMagic, file.length);
        assertRefused(Arrays.copyOf(file, length)).withMessageContaining("cut short");
    }

    /** Damage to a hash or to a part that is not needed passes the reader, so only a crash can fail this. */
    @Property(tries = 600)
    void damageAnywhereGivesASectorOrOneLineOfRefusal(@ForAll @IntRange(max = 5) int form, @ForAll Random random) {
        byte[] file = FORMS.get(form).clone();
        int reach = random.nextBoolean() ? file.length : 100;
        file[random.nextInt(reach)] = (byte) random.nextInt();
        try {
            assertThat(Jobs.read(file).partitions().getFirst().inputs()).hasSize(39);
        } catch (InvalidInputException e) {
            assertThat(e.getMessage()).matches("\\P{Cc}{10,500}").doesNotContain("Exception", "Feature");
        }
    }

    private static void assertFileRefused(Path file, String message) {
        assertThatExceptionOfType(InvalidInputException.class)
                .isThrownBy(() -> SectorReader.read(file))
                .withMessage(message);
    }
}
