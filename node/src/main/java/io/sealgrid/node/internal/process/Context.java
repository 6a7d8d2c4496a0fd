package io.sealgrid.node.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.devices.Devices;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.groth16.Blinding;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * All that the command takes from its process, so that tests can supply their own.
 *
 * @param terminal whether standard error is a terminal
 * @param devices opens the devices of a selection
 */
public record Context(
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        boolean terminal,
        Map<String, String> environment,
        Function<String, List<Device>> devices,
        Supplier<Blinding> blinding) {
    public static Context system() {
        SecureRandom random = new SecureRandom();
        return new Context(
                System.in,
                new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                isTerminal(2),
                System.getenv(),
                Devices::open,
                () -> Blinding.random(random));
    }

    public ProgressBar progressBar() {
        return new ProgressBar(err, terminal, System::nanoTime);
    }

    /** Prints a result, and fails if it is lost, as on a full disk. */
    public void print(String result) throws IOException {
        out.println(result);
        if (out.checkError()) {
            throw new IOException("cannot write to standard output");
        }
    }

    /** Whether results may redraw the screen. */
    public boolean outIsTerminal() {
        return terminal && isTerminal(1);
    }

    /** {@link System#console} knows only of standard input and output together. */
    private static boolean isTerminal(int descriptor) {
        try {
            String target = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return target.matches("/dev/(pts/|tty).*") && !"dumb".equals(System.getenv("TERM"));
        } catch (IOException notLinux) {
            return false;
        }
    }
}
