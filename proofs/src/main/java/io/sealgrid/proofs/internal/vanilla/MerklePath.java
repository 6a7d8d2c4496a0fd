package io.sealgrid.proofs.internal.vanilla;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.codec.BincodeCursor;
import io.sealgrid.proofs.internal.codec.Step;
import io.sealgrid.proofs.sector.SectorSize;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The path from a leaf to the root of a tree, not yet hashed.
 *
 * @param levels from the leaves up
 */
public record MerklePath(Fr root, Fr leaf, List<Level> levels) {
    /** One step up. The index is the place of the path's node among its siblings. */
    public record Level(List<Fr> siblings, long index) {}

    /** A path is Single, Sub or Top: in one, two or three parts. */
    private static final int VARIANTS = 3;

    /** rust-fil-proofs' {@code MerkleProof}. */
    public static MerklePath read(BincodeCursor in) throws IOException {
        Step<Level> level = () -> new Level(in.list(in::element), in.unsigned64());
        int parts = in.tag(VARIANTS) + 1;
        if (parts == 1) {
            return new MerklePath(in.element(), in.element(), in.list(level));
        }
        List<Level> levels = new ArrayList<>();
        for (int part = 0; part < parts; part++) {
            levels.addAll(in.list(level));
        }
        return new MerklePath(in.element(), in.element(), levels);
    }

    /** The node that the path opens. It must have the shape of a tree with these arities. */
    public long node(String name, List<Integer> arities) {
        if (levels.size() != arities.size()) {
            throw new InvalidInputException("%s has %d levels, not %d".formatted(name, levels.size(), arities.size()));
        }
        long node = 0;
        long stride = 1;
        for (int height = 0; height < arities.size(); height++) {
            Level level = levels.get(height);
            int arity = arities.get(height);
            if (level.siblings().size() != arity - 1 || level.index() < 0 || level.index() >= arity) {
                throw new InvalidInputException("level %d of %s has %d siblings and index %s, in a tree of arity %d"
                        .formatted(height, name, level.siblings().size(), Long.toUnsignedString(level.index()), arity));
            }
            node += level.index() * stride;
            stride *= arity;
        }
        return node;
    }

    /** The size whose replica's tree is as deep as this path. */
    public SectorSize sectorSize() {
        return Arrays.stream(SectorSize.values())
                .filter(size -> size.treeArities().size() == levels.size())
                .findFirst()
                .orElseThrow(
                        () -> new InvalidInputException("no sector's tree has %d levels".formatted(levels.size())));
    }

    /** Each level's index and siblings, as a circuit takes them. */
    void addLevelsTo(List<Fr> advice) {
        for (Level level : levels) {
            advice.add(Fr.of(level.index()));
            advice.addAll(level.siblings());
        }
    }

    public List<Fr> siblings() {
        return levels.stream().flatMap(level -> level.siblings().stream()).toList();
    }
}
