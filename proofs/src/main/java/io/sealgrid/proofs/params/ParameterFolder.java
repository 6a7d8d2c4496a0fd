package io.sealgrid.proofs.params;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Srs;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.NotEnoughMemoryException;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.internal.derived.DerivedFile;
import io.sealgrid.proofs.internal.derived.SourceKey;
import io.sealgrid.proofs.internal.files.FileFailures;
import io.sealgrid.proofs.internal.keys.KeyChoice;
import io.sealgrid.proofs.r1cs.Circuit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A folder with parameter files under their official names, such as Lotus's {@code FIL_PROOFS_PARAMETER_CACHE}. It
 * holds no keys in memory: every call reads the files.
 *
 * <p>A file that is missing, unreadable, damaged or not official gives an {@link InvalidInputException} that names it.
 */
public final class ParameterFolder {
    private final Path folder;
    private final boolean allowTestParams;

    /** With {@code allowTestParams}, no digest is checked. The chain rejects proofs made with test parameters. */
    public ParameterFolder(Path folder, boolean allowTestParams) {
        this.folder = folder;
        this.allowTestParams = allowTestParams;
    }

    /** The size of a circuit's {@code .params} file. */
    public static long paramsBytes(Circuit circuit) {
        return ParamsFormat.of(circuit).fileBytes();
    }

    /** Where this user's processes remember the digests of files. */
    public static Path digestFolder() {
        return Digests.inUserCache().records();
    }

    public Path paramsFile(CircuitId circuit) {
        return files(circuit).params();
    }

    public Path vkFile(CircuitId circuit) {
        return files(circuit).vk();
    }

    /** Whether the {@code .params} file is there, good or not. A link is, wherever it leads. */
    public boolean hasProvingKey(CircuitId circuit) {
        return Files.exists(paramsFile(circuit), NOFOLLOW_LINKS);
    }

    /** Likewise for the {@code .vk} file. */
    public boolean hasVerifyingKey(CircuitId circuit) {
        return Files.exists(vkFile(circuit), NOFOLLOW_LINKS);
    }

    /** Refuses a folder that only seems empty: one that is closed to this user, a dead link, or a file. */
    public void requireAccess() {
        try {
            // Looking up any name in a folder needs the right to enter it.
            Files.size(folder.resolve("."));
        } catch (IOException failure) {
            if (!FileFailures.isAbsence(folder, failure)) {
                throw new InvalidInputException(
                        "cannot use the parameter folder " + FileFailures.describe(folder, failure), failure);
            }
        }
    }

    /** Makes the checks of {@link #provingKey} that take no time: all but the digest and the points of the SRS. */
    public void requireProvingKey(CircuitId circuit) {
        files(circuit).checkQuickly(circuit::compile);
    }

    /** Those checks and the digest, which takes minutes for a full-size file unless it is remembered. */
    public void checkProvingKey(CircuitId circuit, Progress progress) {
        files(circuit).checkWithDigest(circuit::compile, Digests.inUserCache(), progress);
    }

    public VerifyingKey verifyingKey(CircuitId circuit) {
        return files(circuit).readVerifyingKey();
    }

    /**
     * Loads the SRS, on all processors. The caller closes the key.
     *
     * @throws NotEnoughMemoryException before anything large is read or allocated
     */
    public ProvingKey provingKey(CircuitId circuit, Placement placement, Progress progress) {
        return files(circuit)
                .load(circuit::compile, HostMemory.ofProcess(), Digests.inUserCache(), placement, progress);
    }

    /**
     * The same for a part of the SRS, or with a derived key.
     *
     * @throws io.sealgrid.proofs.internal.derived.UnusableKeyException if only the derived key is at fault
     */
    public ProvingKey provingKey(CircuitId circuit, KeyChoice choice, Placement placement, Progress progress) {
        return files(circuit)
                .load(circuit::compile, choice, HostMemory.ofProcess(), Digests.inUserCache(), placement, progress);
    }

    /** Where a folder has the circuit's derived key. That of test parameters never takes the official one's place. */
    public Path derivedPath(CircuitId circuit, Path derivedFolder) {
        return derivedFolder.resolve(circuit + (allowTestParams ? ".test" : "") + ".derived");
    }

    /** That file, with what it must have been derived from. */
    public DerivedFile derivedFile(CircuitId circuit, Path derivedFolder) {
        VerifyingKey key = verifyingKey(circuit);
        return new DerivedFile(
                derivedPath(circuit, derivedFolder), files(circuit).origin(circuit.compile(), key));
    }

    /** The points to derive a key from, after the checks of {@link #checkProvingKey}. */
    public SourceKey sourceKey(CircuitId circuit, Progress progress) {
        return files(circuit).source(circuit::compile, Digests.inUserCache(), progress);
    }

    /**
     * Tells before a long setup whether {@link #write} would refuse its result. Creates the folder.
     *
     * @param alphaG1 the first point of the verifying key, which tells one setup from another
     */
    public void checkWritable(CircuitId circuit, Point alphaG1) {
        files(circuit).checkWritable(circuit.compile(), alphaG1);
    }

    /** Writes both files, whole or not at all. It never replaces those of another setup, such as the official ones. */
    public void write(CircuitId circuit, Srs srs, Progress progress) {
        files(circuit).write(new ProvingKey(circuit.compile(), srs), progress);
    }

    /** The {@code .srs} file, which only aggregation needs. */
    public Path aggregationFile() {
        return folder.resolve(OfficialFiles.AGGREGATION.name());
    }

    /** Checks that the {@code .srs} file is whole and has its digest, which takes seconds unless it is remembered. */
    public void checkAggregationFile(Progress progress) {
        new AggregationFile(aggregationFile()).check(allowTestParams, Digests.inUserCache(), progress);
    }

    /**
     * Writes a test {@code .srs} file, whole or not at all. It never replaces that of another setup.
     *
     * @param label anyone who knows it can forge aggregates
     * @param proofs the most partition proofs that it must aggregate, up to 8192
     */
    public void writeTestAggregationFile(String label, int proofs, Progress progress) {
        new AggregationFile(aggregationFile()).writeTest(label, proofs, progress);
    }

    private KeyFiles files(CircuitId circuit) {
        return new KeyFiles(folder, circuit.toString(), OfficialFiles.of(circuit), allowTestParams);
    }
}
