package io.sealgrid.proofs.params;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.testing.FuzzTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The two parameter files of a tiny circuit. No digest is checked, since that would refuse every mutation. */
public final class KeyTargets {
    private static final Circuit CIRCUIT = SmallKeys.bitsOfInputs(1, 2);

    private KeyTargets() {}

    public record Vk() implements FuzzTarget {
        @Override
        public List<byte[]> seeds() {
            try (ProvingKey key = SmallKeys.arbitraryKey(CIRCUIT, 1)) {
                return List.of(key.srs().vk().toBytes());
            }
        }

        @Override
        public void read(byte[] input) {
            assertThat(VerifyingKey.fromBytes(input).toBytes()).isEqualTo(input);
        }
    }

    /** Each input becomes the {@code .params} file in a folder, beside a good {@code .vk}. */
    public static final class Params implements FuzzTarget {
        private final KeyFiles files;
        private final byte[] good;

        public Params(Path folder) throws IOException {
            files = SmallKeys.files(folder, "", "", true);
            Files.deleteIfExists(files.params());
            try (ProvingKey key = SmallKeys.arbitraryKey(CIRCUIT, 1)) {
                files.write(key, Progress.NONE);
            }
            good = Files.readAllBytes(files.params());
        }

        @Override
        public List<byte[]> seeds() {
            return List.of(good);
        }

        @Override
        public void read(byte[] input) throws IOException {
            Files.write(files.params(), input);
            Path folder = files.folder();
            files.load(() -> CIRCUIT, new HostMemory(folder), new Digests(folder), Placement.FIRST_TOUCH, Progress.NONE)
                    .close();
        }
    }
}
