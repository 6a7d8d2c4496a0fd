package io.sealgrid.node.internal.inspect;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.primitives.UnsignedLong;
import io.sealgrid.node.output.Cid;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.SealStatement;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.post.PoStJob;
import io.sealgrid.proofs.post.PoStStatement;
import io.sealgrid.proofs.snap.SectorUpdate;
import io.sealgrid.proofs.snap.UpdateStatement;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;

/** What a job proves, as {@code check} prints it. */
final class JobSummary {
    private record Seal(
            String circuit,
            String registeredProof,
            String miner,
            BigInteger sector,
            int partitions,
            String commR,
            String commD,
            String sealedCid,
            String unsealedCid,
            String ticket,
            String seed) {}

    private record PoSt(
            String circuit,
            String registeredProof,
            String miner,
            int partitions,
            long partitionIndex,
            String randomness,
            List<BigInteger> sectors) {}

    private record Update(
            String circuit,
            int partitions,
            @JsonProperty("comm_r_old") String commROld,
            @JsonProperty("comm_r_new") String commRNew,
            @JsonProperty("comm_d_new") String commDNew,
            String sectorKeyCid,
            String sealedCid,
            String unsealedCid) {}

    private record Other(String circuit) {}

    private JobSummary() {}

    static Record of(ProofJob job) {
        String circuit = job.circuit().toString();
        return switch (job) {
            case Sector sector -> of(circuit, sector.statement());
            case PoStJob post -> of(circuit, post.statement());
            case SectorUpdate update -> of(circuit, update.statement());
            default -> new Other(circuit);
        };
    }

    private static Seal of(String circuit, SealStatement statement) {
        return new Seal(
                circuit,
                statement.proof().name(),
                statement.miner().toString(),
                unsigned(statement.sector()),
                statement.proof().partitions(),
                hex(statement.commR()),
                hex(statement.commD()),
                Cid.sealed(statement.commR()),
                Cid.unsealed(statement.commD()),
                statement.ticket().hex(),
                statement.seed().hex());
    }

    private static PoSt of(String circuit, PoStStatement statement) {
        return new PoSt(
                circuit,
                statement.proof().toString(),
                statement.miner().toString(),
                statement.partitions(),
                statement.firstPartition(),
                statement.randomness().hex(),
                statement.sectors().stream()
                        .map(sector -> unsigned(sector.number()))
                        .toList());
    }

    private static Update of(String circuit, UpdateStatement statement) {
        return new Update(
                circuit,
                statement.partitions(),
                hex(statement.commROld()),
                hex(statement.commRNew()),
                hex(statement.commDNew()),
                Cid.sealed(statement.commROld()),
                Cid.sealed(statement.commRNew()),
                Cid.unsealed(statement.commDNew()));
    }

    private static BigInteger unsigned(long number) {
        return UnsignedLong.fromLongBits(number).bigIntegerValue();
    }

    private static String hex(Fr commitment) {
        return HexFormat.of().formatHex(commitment.toBytes());
    }
}
