package io.sealgrid.node.internal.host;

import io.sealgrid.kernels.internal.derive.Derivation;
import io.sealgrid.node.doctor.Finding;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.internal.derived.DerivedFile;
import io.sealgrid.proofs.internal.derived.UnusableKeyException;
import io.sealgrid.proofs.internal.files.Links;
import io.sealgrid.proofs.params.ParameterFolder;
import java.nio.file.Path;

/** What the doctor says of a circuit's derived key. It is never a failure, since a node proves without one. */
final class DerivedKeyCheck {
    private DerivedKeyCheck() {}

    static Finding of(CircuitId circuit, ParameterFolder folder, Path derivedFolder) {
        String remedy = "run 'sealgrid params derive %s' or, for a farm, the playbook derive.yml".formatted(circuit);
        try {
            DerivedFile file = folder.derivedFile(circuit, derivedFolder);
            if (Links.isAbsent(file.path())) {
                return absent(circuit, file, remedy);
            }
            file.checkQuickly();
            return Finding.ok(
                    "%s uses %s; 'params derive --check' also reads its points".formatted(circuit, file.path()));
        } catch (UnusableKeyException unusable) {
            return Finding.warn(unusable.getMessage() + "; a node would pass it over", remedy);
        } catch (InvalidInputException noSource) {
            return Finding.ok("%s has no sound .vk file yet to look for a derived key with".formatted(circuit));
        }
    }

    private static Finding absent(CircuitId circuit, DerivedFile file, String remedy) {
        if (!circuit.size().isProduction() || circuit.kind() == CircuitId.Kind.WINNING) {
            return Finding.ok(circuit + " has no derived key, and would gain little");
        }
        return Finding.warn(
                "there is no %s. With it a proof of %s takes 4 NTTs for 6, and skips %s of its largest MSM"
                        .formatted(file.path(), circuit, skippedShare(circuit.kind())),
                "%s; that needs %s of disk, and for some minutes a GPU and %s of memory"
                        .formatted(
                                remedy,
                                Sizes.format(file.origin().fileBytes()),
                                Sizes.format(Derivation.hostBytes(file.origin().circuit()))));
    }

    /** The zero scalars of H, as counted for 32 GiB sectors. */
    private static String skippedShare(CircuitId.Kind kind) {
        return switch (kind) {
            case POREP -> "a third";
            case SNAP -> "over half";
            case WINDOW, WINNING -> "the padding";
        };
    }
}
