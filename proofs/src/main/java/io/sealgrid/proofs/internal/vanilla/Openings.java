package io.sealgrid.proofs.internal.vanilla;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.codec.Limits;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.codec.Step;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.ArrayList;
import java.util.List;

/** Gathers a job's openings. It packs each as it is read, since the statement may come after them. */
public final class Openings {
    private final SectorSize size;
    private final List<List<PackedOpening>> partitions = new ArrayList<>();

    public Openings(SectorSize size) {
        this.size = size;
    }

    public void beginPartition() {
        if (partitions.size() == Limits.PARTITIONS) {
            throw new InvalidInputException(
                    "the job has more than %d partitions, the most of any seal proof".formatted(Limits.PARTITIONS));
        }
        partitions.add(new ArrayList<>());
    }

    public void add(Step<Opening> reading) {
        List<PackedOpening> partition = partitions.getLast();
        partition.add(Place.at(Place.of(partitions.size() - 1, partition.size()), () -> {
            if (partition.size() == size.challengesPerPartition()) {
                throw new InvalidInputException(
                        "a partition of a %s sector has only %d challenges".formatted(size, partition.size()));
            }
            return new PackedOpening(reading.run(), size);
        }));
    }

    public SectorSize size() {
        return size;
    }

    public List<List<PackedOpening>> partitions() {
        return partitions;
    }
}
