package io.sealgrid.node.aggregation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChainBytesTest {
    private static final SubmitOptions AGGREGATED = SubmitOptions.defaults().withAggregation(true);

    @TempDir
    Path params;

    @Test
    void onlyTheAggregateOfANonInteractiveSectorNeedsTheSrsFile() {
        Sector sector = TestFarm.sector("sealed-2KiB-ni");
        ReferenceFiles.writeVerifyingKey("porep-2KiB", params);
        AtomicInteger proved = new AtomicInteger();
        ForgingDevice device = new ForgingDevice("0", 4);
        device.onPartition(partition -> {
            proved.incrementAndGet();
            partition.prove();
        });
        try (TestFarm farm = new TestFarm()) {
            farm.addNode(device);
            try (ProofClient client = farm.attach(params)) {
                assertThatThrownBy(client.submit(sector, AGGREGATED)::join)
                        .cause()
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContaining(".srs for aggregation: it is missing");
                assertThat(proved).hasValue(0);

                SectorProof interactive = client.submit(TestFarm.sector("sealed-2KiB"), AGGREGATED)
                        .join();
                assertThat(interactive.chainBytes()).isEqualTo(interactive.bytes());
                SectorProof plain = client.submit(sector).join();
                assertThat(plain.bytes()).hasSize(13 * Proof.BYTES);
                assertThatThrownBy(plain::chainBytes).hasMessageContaining("it is missing");

                ReferenceFiles.writeAggregationFile(params);
                SectorProof aggregated = client.submit(sector, AGGREGATED).join();
                assertThat(aggregated.bytes()).hasSize(13 * Proof.BYTES);
                for (SectorProof proof : List.of(aggregated, plain)) {
                    assertThat(new Aggregator(params, true)
                                    .verify(SealBatch.of(List.of(sector.statement())), proof.chainBytes()))
                            .isTrue();
                }
            }
        }
    }
}
