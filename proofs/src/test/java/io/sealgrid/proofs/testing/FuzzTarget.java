package io.sealgrid.proofs.testing;

import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.util.List;

/** A parser, as the fuzzer sees it. */
public interface FuzzTarget {
    /** Good inputs to start from. */
    List<byte[]> seeds() throws IOException;

    /** Inputs of a form that is known only to be refused in its own words. */
    default List<byte[]> refusedSeeds() {
        return List.of();
    }

    /** Anything but a result or an {@link InvalidInputException} is a fault. */
    void read(byte[] input) throws IOException;
}
