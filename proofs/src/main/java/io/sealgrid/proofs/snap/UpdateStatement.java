package io.sealgrid.proofs.snap;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.circuits.UpdateShape;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.List;
import java.util.Objects;

/**
 * What the chain knows of a sector's update: all that is needed to verify its proof.
 *
 * @param commROld the commitment to the empty sector's replica, its sector key
 * @param commRNew the commitment to the replica with the data
 * @param commDNew the commitment to the data
 */
@Api
public record UpdateStatement(SectorSize size, Fr commROld, Fr commRNew, Fr commDNew) {
    /** The size of one of the chain's registered update proofs. */
    public static SectorSize sizeOfProof(long number) {
        SectorSize[] sizes = SectorSize.values();
        if (number < 0 || number >= sizes.length) {
            throw new InvalidInputException("%s is not the number of a registered update proof: they go from 0 to %d"
                    .formatted(Long.toUnsignedString(number), sizes.length - 1));
        }
        return sizes[(int) number];
    }

    public CircuitId circuit() {
        return new CircuitId(CircuitId.Kind.SNAP, size);
    }

    public int partitions() {
        return new UpdateShape(size).partitions();
    }

    /** A partition's public inputs in Filecoin's order, without the constant one. */
    public List<Fr> publicInputs(int partition) {
        long selector = new UpdateShape(size).selector(Objects.checkIndex(partition, partitions()));
        return List.of(Fr.of(selector), commROld, commDNew, commRNew);
    }
}
