package io.sealgrid.proofs.internal.blst;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Calls the C functions of blst by name. All calls of one function must pass the same types. */
public final class BlstCalls {
    private static final Map<String, MethodHandle> BOUND = new ConcurrentHashMap<>();

    private BlstCalls() {}

    /**
     * A handle for an inner loop: a void function whose arguments are all {@code long}, raw addresses included. The
     * garbage collector has to wait for such a call, so the function must return within microseconds.
     */
    public static MethodHandle shortProcedure(String name, int arguments) {
        MemoryLayout[] layouts = Collections.nCopies(arguments, JAVA_LONG).toArray(MemoryLayout[]::new);
        return link(name, FunctionDescriptor.ofVoid(layouts), Linker.Option.critical(false));
    }

    /** Wraps what {@link MethodHandle#invokeExact} declares, though a C function throws nothing. */
    public static RuntimeException failure(Throwable cause) {
        if (cause instanceof Error error) {
            throw error;
        }
        return cause instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(cause);
    }

    /** Calls a function outside inner loops. Each argument is a native {@link MemorySegment} or a {@link Long}. */
    public static void call(String name, Object... arguments) {
        var _ = invoke(name, arguments, FunctionDescriptor::ofVoid);
    }

    public static boolean test(String name, Object... arguments) {
        return (Boolean) evaluate(JAVA_BOOLEAN, name, arguments);
    }

    public static int status(String name, Object... arguments) {
        return (Integer) evaluate(JAVA_INT, name, arguments);
    }

    public static long size(String name, Object... arguments) {
        return (Long) evaluate(JAVA_LONG, name, arguments);
    }

    @SuppressWarnings("restricted")
    public static MemorySegment constant(String name, long bytes) {
        return ((MemorySegment) evaluate(ADDRESS, name)).reinterpret(bytes);
    }

    @SuppressWarnings("restricted")
    public static MethodHandle link(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return Linker.nativeLinker().downcallHandle(BlstLibrary.symbols().findOrThrow(name), descriptor, options);
    }

    private static Object evaluate(MemoryLayout result, String name, Object... arguments) {
        return invoke(name, arguments, layouts -> FunctionDescriptor.of(result, layouts));
    }

    /** The handle is adapted once, which {@code invokeWithArguments} would do at every call. */
    private static Object invoke(String name, Object[] arguments, Function<MemoryLayout[], FunctionDescriptor> type) {
        MethodHandle handle = BOUND.computeIfAbsent(
                name,
                _ -> link(name, type.apply(of(arguments)))
                        .asSpreader(Object[].class, arguments.length)
                        .asType(MethodType.methodType(Object.class, Object[].class)));
        try {
            return handle.invokeExact(arguments);
        } catch (Throwable t) {
            throw failure(t);
        }
    }

    private static MemoryLayout[] of(Object[] arguments) {
        return Arrays.stream(arguments)
                .map(argument -> argument instanceof MemorySegment ? ADDRESS : JAVA_LONG)
                .toArray(MemoryLayout[]::new);
    }
}
