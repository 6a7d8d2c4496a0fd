package io.sealgrid.node.internal.options;

import com.google.common.base.Splitter;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.devices.Devices;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which devices to use. */
public final class DeviceChoice {
    private static final int MAX_CARDS = 32;

    @Option(
            names = "--devices",
            paramLabel = "cpu|all|ID,...",
            description =
                    "The CPU, all GPUs, or GPUs by number or UUID. Default: all GPUs, or the CPU if there are none.")
    @Nullable
    public String selection;

    /** Falls back to the CPU only if nothing was asked for, and then says why. */
    public List<Device> open(Context context) {
        return explained(context, asNamed(context));
    }

    /** The same for a command that uses one device. */
    public Device openFirst(Context context) {
        return explained(context, List.of(Devices.openFirst(orAuto()))).getFirst();
    }

    /** For a node: as {@link #open}, without the cards that do not open, which it names. */
    public List<Device> openSurvivors(Context context) {
        return explained(
                context,
                survivors(context, why -> context.err().println(Quoting.printable("running without the card " + why))));
    }

    /**
     * Leaves out the cards that do not open, if any does, and tells {@code missing} of each. A number that names no card is still an
     * error, since the numbers shift when a card goes.
     */
    public List<Device> survivors(Context context, Consumer<String> missing) {
        try {
            return asNamed(context);
        } catch (DeviceException | InvalidInputException failure) {
            List<Device> survivors = new ArrayList<>();
            List<String> warnings = new ArrayList<>();
            boolean named = selection != null && !List.of("all", "auto").contains(selection);
            List<String> cards = named
                    ? Splitter.on(',').trimResults().splitToList(String.valueOf(selection))
                    : IntStream.range(0, MAX_CARDS).mapToObj(Integer::toString).toList();
            for (String card : cards) {
                try {
                    survivors.addAll(context.devices().apply(card));
                } catch (DeviceException broken) {
                    warnings.add(card + ": " + broken.getMessage());
                } catch (InvalidInputException absent) {
                    if (named && !card.matches("(GPU|MIG)-.*")) {
                        survivors.forEach(Device::close);
                        throw failure;
                    } else if (named) {
                        warnings.add(card + ": " + absent.getMessage());
                    }
                }
            }
            if (survivors.isEmpty()) {
                throw failure;
            }
            warnings.forEach(missing);
            return survivors;
        }
    }

    private List<Device> asNamed(Context context) {
        return context.devices().apply(orAuto());
    }

    private String orAuto() {
        return selection == null ? "auto" : selection;
    }

    private List<Device> explained(Context context, List<Device> devices) {
        if (!"cpu".equalsIgnoreCase(selection)
                && devices.stream().noneMatch(device -> device.info().gpu())) {
            Devices.whyNoGpu().ifPresent(why -> context.err().println("using the CPU: " + why));
        }
        return devices;
    }
}
