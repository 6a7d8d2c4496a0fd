package io.sealgrid.proofs.internal.snarkpack;

import static io.sealgrid.proofs.curve.Group.G1;
import static io.sealgrid.proofs.curve.Group.G2;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.internal.pairing.Gt;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Last;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Products;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Round;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * An aggregate in bytes, as the chain takes it. Everything is compressed, and no list has a length:
 *
 * <ol>
 *   <li>the claim, and n in 32 little-endian bits;
 *   <li>every round's commitAb, then every commitC, every ab and every c;
 *   <li>the last A, B, C, v and w, and the openings of v and w.
 * </ol>
 */
public final class AggregateFormat {
    private static final int PRODUCTS_BYTES = 5 * Gt.COMPRESSED_BYTES + G1.coordinateBytes();
    private static final int END_BYTES = 6 * G1.coordinateBytes() + 5 * G2.coordinateBytes();

    private final ByteBuffer buffer;

    private AggregateFormat(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The number of proofs in the aggregate of so many: the last is repeated up to a power of two. */
    public static int padded(int proofs) {
        return Math.max(2, Integer.highestOneBit(2 * proofs - 1));
    }

    /** The size of the aggregate of so many proofs. */
    public static int bytes(int proofs) {
        return PRODUCTS_BYTES * (1 + 2 * Integer.numberOfTrailingZeros(padded(proofs))) + Integer.BYTES + END_BYTES;
    }

    static byte[] write(Aggregate aggregate) {
        int proofs = 1 << aggregate.rounds().size();
        return new AggregateFormat(new byte[bytes(proofs)]).put(aggregate, proofs);
    }

    /**
     * Reads the aggregate of so many proofs, before padding.
     *
     * @throws InvalidInputException for a wrong length or count, or a value that is not in its group
     */
    static Aggregate read(byte[] bytes, int proofs) {
        if (bytes.length != bytes(proofs)) {
            throw new InvalidInputException("the aggregate of %d partition proofs has %d bytes, not %d"
                    .formatted(proofs, bytes(proofs), bytes.length));
        }
        return new AggregateFormat(bytes).get(padded(proofs));
    }

    private byte[] put(Aggregate aggregate, int proofs) {
        put(List.of(aggregate.claim()));
        buffer.putInt(proofs);
        put(aggregate.rounds().stream().flatMap(round -> round.both().stream()).toList());
        Last last = aggregate.last();
        List.of(last.a(), last.b(), last.c()).forEach(this::put);
        List.of(last.v(), last.w(), aggregate.vOpening(), aggregate.wOpening())
                .forEach(points -> points.both().forEach(this::put));
        return buffer.array();
    }

    private void put(List<Products> all) {
        all.forEach(products -> products.commitAb().both().forEach(this::put));
        all.forEach(products -> products.commitC().both().forEach(this::put));
        all.forEach(products -> put(products.ab()));
        all.forEach(products -> put(products.c()));
    }

    private void put(Gt value) {
        buffer.put(value.compress());
    }

    private void put(Point point) {
        buffer.put(point.compress());
    }

    private Aggregate get(int proofs) {
        Products claim = products(1).getFirst();
        int count = buffer.getInt();
        if (count != proofs) {
            throw new InvalidInputException("the aggregate says that it holds %s proofs, but its size is that for %d"
                    .formatted(Integer.toUnsignedString(count), proofs));
        }
        int rounds = Integer.numberOfTrailingZeros(proofs);
        List<Products> terms = products(2 * rounds);
        return new Aggregate(
                claim,
                IntStream.range(0, rounds)
                        .mapToObj(j -> new Round(terms.get(2 * j), terms.get(2 * j + 1)))
                        .toList(),
                new Last(point(G1), point(G2), point(G1), points(G2), points(G1)),
                points(G2),
                points(G1));
    }

    private List<Products> products(int count) {
        List<PerSecret<Gt>> commitAb = repeat(count, () -> new PerSecret<>(value(), value()));
        List<PerSecret<Gt>> commitC = repeat(count, () -> new PerSecret<>(value(), value()));
        List<Gt> ab = repeat(count, this::value);
        List<Point> c = repeat(count, () -> point(G1));
        return IntStream.range(0, count)
                .mapToObj(i -> new Products(commitAb.get(i), commitC.get(i), ab.get(i), c.get(i)))
                .toList();
    }

    private static <T> List<T> repeat(int count, Supplier<T> item) {
        return IntStream.range(0, count).mapToObj(_ -> item.get()).toList();
    }

    private PerSecret<Point> points(Group group) {
        return new PerSecret<>(point(group), point(group));
    }

    private Point point(Group group) {
        return next(group.coordinateBytes(), group::decompress);
    }

    private Gt value() {
        return next(Gt.COMPRESSED_BYTES, Gt::decompress);
    }

    private <T> T next(int length, Function<byte[], T> decoder) {
        int start = buffer.position();
        byte[] encoded = new byte[length];
        buffer.get(encoded);
        try {
            return decoder.apply(encoded);
        } catch (InvalidInputException e) {
            throw new InvalidInputException("at byte %d of the aggregate: %s".formatted(start, e.getMessage()), e);
        }
    }
}
