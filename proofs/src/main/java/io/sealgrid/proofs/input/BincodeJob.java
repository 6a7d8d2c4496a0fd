package io.sealgrid.proofs.input;

import com.google.common.io.CountingInputStream;
import com.google.common.io.LittleEndianDataInputStream;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.input.Opening.Column;
import io.sealgrid.proofs.input.Opening.Columns;
import io.sealgrid.proofs.input.Opening.Level;
import io.sealgrid.proofs.input.Opening.Path;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import io.sealgrid.proofs.sector.SectorSize;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * gevulot-fil's {@code C2Input::V0} in bincode: the output of Commit Phase 1, the prover id and the sector's number.
 * Fields follow each other without names, little-endian; a variant begins with a 32-bit tag and a list with a 64-bit
 * length.
 */
final class BincodeJob {
    private static final String SOURCE = "the file";
    private static final List<SectorSize> SIZES = List.of(SectorSize.values());

    /** A path is Single, Sub or Top: in one, two or three parts. */
    private static final int PATH_VARIANTS = 3;

    private final CountingInputStream counter;
    private final LittleEndianDataInputStream in;

    private BincodeJob(InputStream content) {
        counter = new CountingInputStream(content);
        in = new LittleEndianDataInputStream(counter);
    }

    /** The tag of {@code V0}; no text begins so. */
    static boolean matches(Peekable content) throws IOException {
        return content.startsWith(0, 0, 0, 0);
    }

    static void read(InputStream content, Job job) throws IOException {
        new BincodeJob(content).readInto(job);
    }

    private void readInto(Job job) throws IOException {
        in.skipNBytes(Integer.BYTES);
        job.proof.state(SOURCE, SealProof.ofNumber(unsigned32()));
        Openings openings = job.beginOpenings(SIZES.get(tag(SIZES.size())));
        for (long partitions = in.readLong(); partitions != 0; partitions--) {
            openings.beginPartition();
            for (long challenges = in.readLong(); challenges != 0; challenges--) {
                openings.add(this::opening);
            }
        }
        job.commR.state(SOURCE, element());
        job.commD.state(SOURCE, element());
        job.replicaId.state(SOURCE, element());
        job.seed.state(SOURCE, Randomness.of(bytes32()));
        job.ticket.state(SOURCE, Randomness.of(bytes32()));
        job.miner.state(SOURCE, MinerId.fromProverId(bytes32()));
        job.sector.state(SOURCE, in.readLong());
        if (in.read() >= 0) {
            throw problem(1, "is past the end of the job: a file holds one job");
        }
    }

    private Opening opening() throws IOException {
        Opening opening = new Opening(path(), path(), new Columns(column(), list(this::column), list(this::column)));
        // A labelling proof for each layer and the encoding proof repeat what the columns hold.
        for (int proofs = length() + 1; proofs > 0; proofs--) {
            in.skipNBytes((long) length() * Fr.BYTES + Integer.BYTES + Long.BYTES);
        }
        return opening;
    }

    private Column column() throws IOException {
        return new Column(unsigned32(), list(this::element), path());
    }

    private Path path() throws IOException {
        int parts = tag(PATH_VARIANTS) + 1;
        if (parts == 1) {
            return new Path(element(), element(), list(this::level));
        }
        List<Level> levels = new ArrayList<>();
        for (int part = 0; part < parts; part++) {
            levels.addAll(list(this::level));
        }
        return new Path(element(), element(), levels);
    }

    private Level level() throws IOException {
        return new Level(list(this::element), in.readLong());
    }

    private <T> List<T> list(Step<T> item) throws IOException {
        List<T> items = new ArrayList<>();
        for (int left = length(); left > 0; left--) {
            items.add(item.run());
        }
        return items;
    }

    private int length() throws IOException {
        long length = in.readLong();
        if (length < 0 || length > Limits.LIST_ITEMS) {
            throw problem(Long.BYTES, "begins a list of %s items".formatted(Long.toUnsignedString(length)));
        }
        return (int) length;
    }

    private int tag(int variants) throws IOException {
        long tag = unsigned32();
        if (tag >= variants) {
            throw problem(Integer.BYTES, "names the unknown variant " + tag);
        }
        return (int) tag;
    }

    private long unsigned32() throws IOException {
        return Integer.toUnsignedLong(in.readInt());
    }

    private Fr element() throws IOException {
        byte[] bytes = bytes32();
        if (!Fr.isCanonical(bytes, 0)) {
            throw problem(Fr.BYTES, "does not begin a field element");
        }
        return Fr.fromBytes(bytes, 0);
    }

    private byte[] bytes32() throws IOException {
        byte[] bytes = new byte[Fr.BYTES];
        in.readFully(bytes);
        return bytes;
    }

    private InvalidInputException problem(int bytesBack, String predicate) {
        return new InvalidInputException(
                "byte %d of the bincode %s".formatted(counter.getCount() - bytesBack, predicate));
    }
}
