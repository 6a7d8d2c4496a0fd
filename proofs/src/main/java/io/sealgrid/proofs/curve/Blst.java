package io.sealgrid.proofs.curve;

import io.sealgrid.proofs.internal.blst.BlstCalls;
import java.lang.invoke.MethodHandle;

/** Calls the C functions of blst. Public for the CPU back end only; use {@link Point} instead. */
public final class Blst {
    private Blst() {}

    /** See {@link BlstCalls#shortProcedure}. */
    public static MethodHandle shortProcedure(String name, int arguments) {
        return BlstCalls.shortProcedure(name, arguments);
    }

    /** See {@link BlstCalls#failure}. */
    public static RuntimeException failure(Throwable cause) {
        return BlstCalls.failure(cause);
    }
}
