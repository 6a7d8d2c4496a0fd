package io.sealgrid.proofs.internal.snarkpack;

import static io.sealgrid.proofs.curve.Group.G1;
import static io.sealgrid.proofs.curve.Group.G2;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.Powers;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.blst.BlstCalls;
import io.sealgrid.proofs.internal.pairing.Vectors;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * The first powers of the two secrets of the {@code .srs} file, times the generators.
 *
 * <p>The file has four lists, each a big-endian 32-bit count and compressed points: alpha's and beta's powers in G1,
 * then in G2. n proofs take 2n powers in G1 and n in G2.
 */
public final class InnerProductSrs {
    /** The most proofs in any batch that the chain takes, once padded. */
    public static final int MAX_PROOFS = 8192;

    private static final String CUT_SHORT = "it is cut short, or is no .srs file";
    private static final List<Group> LISTS = List.of(G1, G1, G2, G2);

    private final List<List<Point>> lists;

    private InnerProductSrs(List<List<Point>> lists) {
        this.lists = lists;
    }

    /**
     * The most proofs that a file can aggregate. It reads no point.
     *
     * @throws InvalidInputException unless the file has four whole lists
     */
    public static int capacity(FileChannel file) throws IOException {
        long at = 0;
        long least = 2 * MAX_PROOFS;
        for (Group group : LISTS) {
            long count = countAt(file, at);
            least = Math.min(least, count);
            at += listBytes(group, count);
        }
        if (at > file.size()) {
            throw new InvalidInputException(CUT_SHORT);
        }
        return Integer.highestOneBit((int) least) / 2;
    }

    /**
     * Reads what so many proofs need, and no more. The subgroup is not checked, which would triple the cost: the file's
     * digest vouches for that, and every aggregate is verified.
     *
     * @throws InvalidInputException if the file is damaged or too small
     */
    public static InnerProductSrs read(FileChannel file, int proofs, Workers workers) throws IOException {
        int n = AggregateFormat.padded(proofs);
        int capacity = capacity(file);
        if (capacity < n) {
            throw new InvalidInputException("it serves up to %d partition proofs, not %d".formatted(capacity, proofs));
        }
        List<List<Point>> lists = new ArrayList<>();
        long at = 0;
        for (Group group : LISTS) {
            int count = group == G1 ? 2 * n : n;
            byte[] encoded = bytesAt(file, at + Integer.BYTES, count * group.coordinateBytes());
            lists.add(new Vectors(workers).generate(count, i -> decode(group, encoded, i, lists.size())));
            at += listBytes(group, countAt(file, at));
        }
        return new InnerProductSrs(lists);
    }

    /**
     * A whole file whose secrets anyone can derive from the label, and so forge aggregates.
     *
     * @param pointsDone is told of finished points, four for each power
     */
    public static byte[] testFile(String label, int powers, Workers workers, LongConsumer pointsDone) {
        ByteBuffer file = ByteBuffer.allocate(Math.toIntExact(
                LISTS.stream().mapToLong(group -> listBytes(group, powers)).sum()));
        for (int list = 0; list < LISTS.size(); list++) {
            Point generator = LISTS.get(list).generator();
            Fr[] exponents = Powers.first(powers, secrets(label).both().get(list % 2));
            file.putInt(powers);
            new Vectors(workers)
                    .generate(powers, i -> {
                        byte[] point = generator.times(exponents[i]).compress();
                        pointsDone.accept(1);
                        return point;
                    })
                    .forEach(file::put);
        }
        return file.array();
    }

    /** Whether a file begins with the first power of this label's alpha. */
    public static boolean isTestFile(FileChannel file, String label) throws IOException {
        int size = G1.coordinateBytes();
        return file.size() >= Integer.BYTES + 2 * size
                && Arrays.equals(
                        bytesAt(file, Integer.BYTES + size, size),
                        G1.generator().times(secrets(label).alpha()).compress());
    }

    /** The most proofs that the loaded powers serve. */
    public int proofs() {
        return lists.getLast().size();
    }

    PerSecret<List<Point>> g1() {
        return new PerSecret<>(lists.get(0), lists.get(1));
    }

    PerSecret<List<Point>> g2() {
        return new PerSecret<>(lists.get(2), lists.get(3));
    }

    private static PerSecret<Fr> secrets(String label) {
        return new PerSecret<>(Fr.hash(label + "/srs-alpha"), Fr.hash(label + "/srs-beta"));
    }

    private static Point decode(Group group, byte[] encoded, int index, int list) {
        try (Arena arena = Arena.ofConfined()) {
            int size = group.coordinateBytes();
            MemorySegment bytes = arena.allocate(size);
            MemorySegment.copy(encoded, index * size, bytes, ValueLayout.JAVA_BYTE, 0, size);
            MemorySegment affine = arena.allocate(group.affineBytes(), Long.BYTES);
            int status = BlstCalls.status(group == G1 ? "blst_p1_uncompress" : "blst_p2_uncompress", affine, bytes);
            Point point = status == 0 ? group.readAffine(affine, 0) : group.identity();
            if (point.isIdentity()) {
                throw new InvalidInputException("point %d of list %d is damaged".formatted(index, list + 1));
            }
            return point;
        }
    }

    private static long listBytes(Group group, long count) {
        return Integer.BYTES + count * group.coordinateBytes();
    }

    private static long countAt(FileChannel file, long position) throws IOException {
        return Integer.toUnsignedLong(
                ByteBuffer.wrap(bytesAt(file, position, Integer.BYTES)).getInt());
    }

    private static byte[] bytesAt(FileChannel file, long position, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (file.read(bytes, position + bytes.position()) < 0) {
                throw new InvalidInputException(CUT_SHORT);
            }
        }
        return bytes.array();
    }
}
