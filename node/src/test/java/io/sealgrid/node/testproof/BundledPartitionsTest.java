package io.sealgrid.node.testproof;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.circuits.PoStCircuit;
import io.sealgrid.proofs.circuits.PoStShape;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.PackedElements;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.sector.SectorSize;
import io.sealgrid.proofs.testing.ReferenceFiles;
import io.sealgrid.proofs.testing.Witnesses;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class BundledPartitionsTest {
    @ParameterizedTest
    @MethodSource("io.sealgrid.proofs.circuits.CircuitId#all")
    void eachComesFromAReferenceJob(CircuitId circuit) throws IOException {
        Assignment expected = ReferenceFiles.FULL_WINDOW_JOBS.contains(circuit.toString())
                ? windowOfWinningsPaths(circuit.size())
                : firstPartition(circuit.toString());
        String file = circuit + ".xz";

        boolean same = BundledPartitions.class.getResource(file) != null
                && BundledPartitions.of(circuit.toString()).equals(expected);

        if (!same) {
            try (OutputStream out =
                    new XZOutputStream(Files.newOutputStream(Path.of("target", file)), new LZMA2Options())) {
                out.write(expected.toBytes());
            }
        }
        assertThat(same)
                .as("the resource is missing or out of date; the right one is now in target/%s", file)
                .isTrue();
    }

    /** Runs also where the full-size reference jobs are absent. */
    @ParameterizedTest
    @MethodSource("io.sealgrid.proofs.circuits.CircuitId#all")
    void eachHasAsManyInputsAsItsCircuit(CircuitId circuit) {
        int withTheOne = ReferenceFiles.circuitAnswer(circuit.toString())
                .required("inputs")
                .asInt();

        assertThat(BundledPartitions.of(circuit.toString()).inputs()).hasSize(withTheOne - 1);
    }

    private static Assignment firstPartition(String job) {
        return ReferenceFiles.readJob(job).partitions().getFirst();
    }

    /**
     * A full-size Window job has 60 MB that do not compress. The circuit takes any challenges, so the 66 paths of the
     * Winning job serve in turn.
     */
    private static Assignment windowOfWinningsPaths(SectorSize size) {
        Assignment winning = firstPartition("winning-" + size);
        int paths = PoStShape.winning(size).sectors();
        List<List<Fr>> nodes =
                Lists.partition(winning.inputs(), winning.inputs().size() / paths);
        List<List<Fr>> openings =
                Lists.partition(winning.advice(), winning.advice().size() / paths);
        PoStShape window = PoStShape.window(size);
        Circuit oneSector = PoStCircuit.oneSector(size, window.challenges());
        List<Assignment> sectors = new ArrayList<>();
        for (int first = 0; first < paths; first += window.challenges()) {
            // Each place begins with comm_r, and with comm_r_last and comm_c.
            List<Fr> inputs = new ArrayList<>(winning.inputs().subList(0, 1));
            List<Fr> advice = new ArrayList<>(winning.advice().subList(0, 2));
            for (int path = first; path < first + window.challenges(); path++) {
                inputs.add(nodes.get(path % paths).getLast());
                openings.get(path % paths).stream().skip(2).forEach(advice::add);
            }
            sectors.add(new Assignment(inputs, advice));
            // It throws unless every path reaches its root.
            Witnesses.solve(oneSector, sectors.getLast());
        }
        List<Assignment> all = IntStream.range(0, window.sectors())
                .mapToObj(i -> sectors.get(i % sectors.size()))
                .toList();
        return new Assignment(
                PackedElements.concat(Lists.transform(all, Assignment::inputs)),
                PackedElements.concat(Lists.transform(all, Assignment::advice)));
    }
}
