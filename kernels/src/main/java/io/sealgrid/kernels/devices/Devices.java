package io.sealgrid.kernels.devices;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.kernels.cuda.CudaDevice;
import io.sealgrid.kernels.cuda.GpuCard;
import io.sealgrid.kernels.internal.driver.DriverLibrary;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Turns a user's choice into open devices. */
public final class Devices {
    private Devices() {}

    /**
     * Opens devices, which the caller closes.
     *
     * @param selection {@code cpu}; {@code all} for every GPU; {@code auto} for every GPU, or the CPU if there is none;
     *     or GPUs by ordinal, UUID or the start of a UUID, with commas
     * @throws DeviceException if GPUs are asked for and there are none, or their driver fails; the CPU never stands in for them
     * @throws InvalidInputException if the selection does not name this host's GPUs
     */
    public static List<Device> open(String selection) {
        return open(selection, Integer.MAX_VALUE);
    }

    /** Checks the whole selection, but opens no other card: a context takes memory there, and a full card would refuse it. */
    public static Device openFirst(String selection) {
        return open(selection, 1).getFirst();
    }

    private static List<Device> open(String selection, int most) {
        if (selection.equals("cpu") || (selection.equals("auto") && CudaDevice.noneExpected())) {
            return List.of(new CpuDevice());
        }
        whyNoGpu().ifPresent(reason -> {
            throw new DeviceException("no GPU can be used: " + reason
                    + (selection.equals("auto") ? "; mend the driver, or ask for the CPU with --devices cpu" : ""));
        });
        List<Device> devices = new ArrayList<>();
        try {
            select(selection, CudaDevice.cards(), card -> DriverLibrary.cardId(card.ordinal())).stream()
                    .limit(most)
                    .forEach(card -> devices.add(CudaDevice.open(card)));
        } catch (RuntimeException e) {
            devices.forEach(Device::close);
            throw e;
        }
        return List.copyOf(devices);
    }

    /** Empty if a GPU can be used. */
    public static Optional<String> whyNoGpu() {
        try {
            CudaDevice.cards();
            return Optional.empty();
        } catch (DeviceException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** The memory in use on one of this host's GPUs, as its driver reports it; 0 for any other device. */
    public static long usedBytes(DeviceInfo device) {
        return !device.gpu() || whyNoGpu().isPresent()
                ? 0
                : CudaDevice.cards().stream()
                        .filter(card -> card.info().equals(device))
                        .mapToLong(GpuCard::usedBytes)
                        .sum();
    }

    /** A MIG slice also answers to the id of its whole card. */
    static List<GpuCard> select(String selection, List<GpuCard> cards, Function<GpuCard, String> wholeCard) {
        if (selection.equals("all") || selection.equals("auto")) {
            return cards;
        }
        return Arrays.stream(selection.split(",", -1))
                .map(name -> find(name.strip(), cards, wholeCard))
                .distinct()
                .toList();
    }

    private static GpuCard find(String name, List<GpuCard> cards, Function<GpuCard, String> wholeCard) {
        List<GpuCard> matches = cards.stream()
                .filter(card -> name.equals(String.valueOf(card.ordinal()))
                        || begins(card.info().id(), name)
                        || begins(wholeCard.apply(card), name))
                .toList();
        if (matches.size() != 1) {
            throw new InvalidInputException("%s names %s; this host has %s"
                    .formatted(
                            Quoting.quote(name),
                            matches.isEmpty() ? "no GPU" : "several GPUs",
                            cards.stream()
                                    .map(card -> "%d (%s, %s)"
                                            .formatted(
                                                    card.ordinal(),
                                                    card.info().id(),
                                                    card.info().name()))
                                    .collect(Collectors.joining(", "))));
        }
        return matches.getFirst();
    }

    private static boolean begins(String id, String name) {
        return name.length() > "GPU-".length() && id.regionMatches(true, 0, name, 0, name.length());
    }
}
