package io.sealgrid.proofs.internal.draft;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.PackedElements;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.vanilla.Openings;
import io.sealgrid.proofs.internal.vanilla.PackedOpening;
import io.sealgrid.proofs.internal.vanilla.PackedOpening.Roots;
import io.sealgrid.proofs.job.LazyPartitions;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.porep.SealStatement;
import io.sealgrid.proofs.porep.SealStatement.Challenge;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.ArrayList;
import java.util.List;

/** Checks that a job that was read to its end opens exactly what its statement asks for. */
public final class SectorCheck {
    private SectorCheck() {}

    public static Sector check(JobDraft job) {
        Openings openings = job.openings();
        SealStatement statement = statement(job);
        checkSize(job, openings, statement.proof());
        checkReplicaId(job, statement);

        List<List<PackedOpening>> partitions = openings.partitions();
        if (partitions.size() != statement.proof().partitions()) {
            throw new InvalidInputException("the job has %d partitions, but %s has %d"
                    .formatted(
                            partitions.size(),
                            statement.proof(),
                            statement.proof().partitions()));
        }
        for (int partition = 0; partition < partitions.size(); partition++) {
            checkPartition(statement, partitions, partition);
        }
        return new Sector(
                statement, new LazyPartitions(partitions.size(), k -> assignment(statement, k, partitions.get(k))));
    }

    private static Assignment assignment(SealStatement statement, int partition, List<PackedOpening> openings) {
        Roots roots = openings.getFirst().roots();
        List<List<Fr>> advice = new ArrayList<>();
        advice.add(List.of(roots.commRLast(), roots.commC()));
        openings.forEach(opening -> advice.add(opening.advice()));
        return new Assignment(statement.publicInputs(partition), PackedElements.concat(advice));
    }

    private static SealStatement statement(JobDraft job) {
        AgreedValue<Long> numbered = job.request.registeredProof;
        numbered.find().ifPresent(number -> job.proof.state(numbered.source(), SealProof.ofNumber(number)));
        return job.statement(job.proof.require());
    }

    private static void checkSize(JobDraft job, Openings openings, SealProof proof) {
        job.sectorBytes.state("its registered_proof " + proof, proof.size().bytes());
        job.sectorBytes.state("its vanilla_proofs", openings.size().bytes());
    }

    private static void checkReplicaId(JobDraft job, SealStatement statement) {
        if (!statement.replicaId().equals(job.replicaId.require())) {
            String origin = job.miner.find().isPresent()
                    ? "by " + job.miner.source()
                    : "the default: give the right one with --miner";
            throw new InvalidInputException(("wrong miner or sector: the replica id is not that of sector %s of miner"
                            + " %s (%s). If both are right, the job's ticket, comm_d or replica_id is damaged")
                    .formatted(Long.toUnsignedString(statement.sector()), statement.miner(), origin));
        }
    }

    private static void checkPartition(SealStatement statement, List<List<PackedOpening>> partitions, int partition) {
        List<PackedOpening> openings = partitions.get(partition);
        List<Challenge> challenges = statement.challenges(partition);
        if (openings.size() != challenges.size()) {
            throw new InvalidInputException(
                    "partition %d has %d challenges, not %d".formatted(partition, openings.size(), challenges.size()));
        }
        Roots first = partitions.getFirst().getFirst().roots();
        for (int i = 0; i < openings.size(); i++) {
            String place = Place.of(partition, i);
            checkNodes(place, openings.get(i).challenge(), challenges.get(i), statement.proof());
            Roots roots = openings.get(i).roots();
            checkRoot(place, "comm_d", roots.commD(), statement.commD(), "the job");
            checkRoot(place, "comm_c", roots.commC(), first.commC(), Place.of(0, 0));
            checkRoot(place, "comm_r_last", roots.commRLast(), first.commRLast(), Place.of(0, 0));
        }
    }

    private static void checkNodes(String place, Challenge opened, Challenge asked, SealProof proof) {
        if (opened.node() != asked.node()) {
            String origin = switch (proof.version()) {
                case V1, V1_1 -> "seed";
                case SYNTHETIC -> "seed with its comm_r";
                case NON_INTERACTIVE -> "comm_r";
            };
            throw new InvalidInputException("%s: node %d is opened, but the job's %s challenges node %d"
                    .formatted(place, opened.node(), origin, asked.node()));
        }
        for (int i = 0; i < asked.parents().size(); i++) {
            long parent = opened.parents().get(i);
            if (parent != asked.parents().get(i)) {
                throw new InvalidInputException("%s: %s is node %d, but the graph of %s has node %d there"
                        .formatted(
                                place,
                                PackedOpening.parentName(i),
                                parent,
                                proof,
                                asked.parents().get(i)));
            }
        }
    }

    private static void checkRoot(String place, String name, Fr stated, Fr expected, String other) {
        if (!stated.equals(expected)) {
            throw new InvalidInputException("%s: its path states another %s than %s".formatted(place, name, other));
        }
    }
}
