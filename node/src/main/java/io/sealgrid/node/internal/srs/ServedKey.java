package io.sealgrid.node.internal.srs;

import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Urgency;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.internal.keys.KeyLayout;

/** What a node knows of a key whether it is loaded or not: its name in adverts, its size, and how to check its proofs. */
public record ServedKey(CircuitId circuit, Advert.Key advertised, long bytes, Verifier verifier) {
    static ServedKey of(CircuitId circuit, VerifyingKey vk) {
        return new ServedKey(circuit, Advert.Key.of(circuit.toString(), vk), bytesOf(circuit), new Verifier(vk));
    }

    /** The most that it takes. A derived key takes less by the padding of its domain. */
    public static long bytesOf(CircuitId circuit) {
        return KeyLayout.withoutB1(circuit.compile()).bytes();
    }

    /** Winning PoSt is always loaded, and has a prover of its own on each device. */
    public static boolean isExpress(CircuitId circuit) {
        return Urgency.of(circuit.kind()) == Urgency.WINNING;
    }
}
