package io.sealgrid.node.cli;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.devices.Devices;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.testing.TestFarm;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What one run of the command, in this JVM, has given. */
record Run(int status, String out, String err) {
    static Run of(Object... args) {
        return in(Map.of(), args);
    }

    static Run in(Map<String, String> environment, Object... args) {
        return on(Devices::open, environment, args);
    }

    static Run on(Function<String, List<Device>> devices, Map<String, String> environment, Object... args) {
        return run(new byte[0], devices, environment, args);
    }

    static Run reading(byte[] input, Object... args) {
        return run(input, Devices::open, Map.of(), args);
    }

    private static Run run(
            byte[] input, Function<String, List<Device>> devices, Map<String, String> environment, Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Context context = new Context(
                new ByteArrayInputStream(input),
                new PrintWriter(out),
                new PrintWriter(err),
                false,
                environment,
                devices,
                TestFarm::randomBlinding);
        int status = Sealgrid.execute(
                context, Arrays.stream(args).map(Object::toString).toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }
}
