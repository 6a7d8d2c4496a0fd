package io.sealgrid.node.bench;

import com.google.common.math.Quantiles;
import io.sealgrid.client.cluster.ProofCache;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.input.SectorReader;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Times what a client does for a sector besides sending it, on one thread. */
final class ClientCost {
    private static final int WARM_UP = 10;
    private static final int SAMPLES = 11;

    private ClientCost() {}

    static void print(String job) {
        byte[] file = ReferenceFiles.job(job);
        Sector sector = SectorReader.read(new ByteArrayInputStream(file));
        String circuit = sector.circuit().toString();
        VerifyingKey vk = VerifyingKey.fromBytes(ReferenceFiles.verifyingKey(circuit));
        Advert.Key key = Advert.Key.of(circuit, vk);
        Verifier verifier = new Verifier(vk);
        List<ReferenceFiles.PartitionAnswer> answers = ReferenceFiles.jobAnswers(job);
        ReferenceFiles.PartitionAnswer answer = answers.getFirst();
        byte[] proof = HexFormat.of().parseHex(answer.proof());

        double read = millis(() -> SectorReader.read(new ByteArrayInputStream(file)));
        double encode = millis(() -> ProofCache.contentKey(
                key, sector.partitions().get(answer.partition()).toBytes()));
        double verify = millis(() -> {
            if (!verifier.verify(Proof.fromBytes(proof), sector.statement().publicInputs(answer.partition()))) {
                throw new IllegalStateException("the reference's proof does not verify");
            }
        });
        System.out.printf(
                Locale.ROOT,
                "%s: read %d bytes in %.1f ms; a partition: encode and hash %.1f ms, derive inputs and verify %.1f ms%n",
                job,
                file.length,
                read,
                encode,
                verify);
    }

    private static double millis(Runnable step) {
        double[] all = DoubleStream.generate(() -> {
                    long start = System.nanoTime();
                    step.run();
                    return (System.nanoTime() - start) / 1e6;
                })
                .limit(WARM_UP + SAMPLES)
                .skip(WARM_UP)
                .toArray();
        return Quantiles.median().compute(all);
    }
}
