package io.sealgrid.node.server;

import io.sealgrid.client.messages.Advert;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Verifier;

/** A key that all devices of the node share, with its name in adverts and the verifier that checks their work. */
record ServedKey(ProvingKey key, Advert.Key advertised, Verifier verifier) {
    static ServedKey of(String circuit, ProvingKey key) {
        return new ServedKey(
                key,
                Advert.Key.of(circuit, key.srs().vk()),
                new Verifier(key.srs().vk()));
    }
}
