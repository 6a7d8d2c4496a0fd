package io.sealgrid.node.internal.inspect;

import com.google.common.collect.ImmutableMap;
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
import java.util.Map;

/** What a job proves, as a tree for JSON. */
final class JobSummary {
    private JobSummary() {}

    static Map<String, Object> of(ProofJob job) {
        return ImmutableMap.<String, Object>builder()
                .put("circuit", job.circuit().toString())
                .putAll(
                        switch (job) {
                            case Sector sector -> of(sector.statement());
                            case PoStJob post -> of(post.statement());
                            case SectorUpdate update -> of(update.statement());
                            default -> Map.of();
                        })
                .buildOrThrow();
    }

    private static Map<String, Object> of(SealStatement statement) {
        return ImmutableMap.of(
                "registered_proof", statement.proof().name(),
                "miner", statement.miner().toString(),
                "sector", unsigned(statement.sector()),
                "partitions", statement.proof().partitions(),
                "comm_r", hex(statement.commR()),
                "comm_d", hex(statement.commD()),
                "sealed_cid", Cid.sealed(statement.commR()),
                "unsealed_cid", Cid.unsealed(statement.commD()),
                "ticket", statement.ticket().hex(),
                "seed", statement.seed().hex());
    }

    private static Map<String, Object> of(PoStStatement statement) {
        return ImmutableMap.of(
                "registered_proof", statement.proof().toString(),
                "miner", statement.miner().toString(),
                "partitions", statement.partitions(),
                "partition_index", statement.firstPartition(),
                "randomness", statement.randomness().hex(),
                "sectors",
                        statement.sectors().stream()
                                .map(sector -> unsigned(sector.number()))
                                .toList());
    }

    private static Map<String, Object> of(UpdateStatement statement) {
        return ImmutableMap.of(
                "partitions", statement.partitions(),
                "comm_r_old", hex(statement.commROld()),
                "comm_r_new", hex(statement.commRNew()),
                "comm_d_new", hex(statement.commDNew()),
                "sector_key_cid", Cid.sealed(statement.commROld()),
                "sealed_cid", Cid.sealed(statement.commRNew()),
                "unsealed_cid", Cid.unsealed(statement.commDNew()));
    }

    private static BigInteger unsigned(long number) {
        return UnsignedLong.fromLongBits(number).bigIntegerValue();
    }

    private static String hex(Fr commitment) {
        return HexFormat.of().formatHex(commitment.toBytes());
    }
}
