package io.sealgrid.kernels.host;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import io.sealgrid.proofs.host.Placement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The host's NUMA nodes, as sysfs shows them. With one node, or no sysfs, placing and binding do nothing. */
public final class Numa {
    private static final Logger LOG = LoggerFactory.getLogger(Numa.class);

    private final Path sysfs;

    Numa(Path sysfs) {
        this.sysfs = sysfs;
    }

    public static Numa ofHost() {
        return new Numa(Path.of("/sys"));
    }

    /** The nodes that have memory. */
    public List<Integer> nodes() {
        return parseList(read("devices/system/node/has_memory")).stream()
                .boxed()
                .toList();
    }

    List<Integer> cpusOf(int node) {
        return cpuSet(node).stream().boxed().toList();
    }

    /** The node of a device such as {@code 0000:3B:00.0}, if the firmware tells. The domain may have eight digits. */
    public OptionalInt nodeOfPciDevice(String busId) {
        String name = busId.toLowerCase(Locale.ROOT).replaceFirst("^0+(?=[0-9a-f]{4,}:)", "");
        String node = read("bus/pci/devices/" + name + "/numa_node");
        return node.matches("\\d+") ? OptionalInt.of(Integer.parseInt(node)) : OptionalInt.empty();
    }

    /**
     * Spreads a block evenly over the given nodes, or over all if none of them has memory. It is a preference: when they
     * are full, pages come from elsewhere.
     */
    public Placement placementOn(Collection<Integer> wanted) {
        List<Integer> all = nodes();
        if (all.size() < 2) {
            return Placement.FIRST_TOUCH;
        }
        BitSet chosen = new BitSet();
        all.stream().filter(wanted::contains).forEach(chosen::set);
        if (chosen.isEmpty()) {
            all.forEach(chosen::set);
        }
        return block -> {
            if (!NumaCalls.interleave(block, chosen)) {
                LOG.warn(
                        "Memory could not be placed on NUMA nodes {}; in a container, this needs CAP_SYS_NICE", chosen);
            }
        };
    }

    /**
     * Keeps the current platform thread, and the threads that it starts, on those CPUs of a node that it may use now.
     *
     * @return whether the thread was bound
     */
    public boolean bindCurrentThread(int node) {
        if (nodes().size() < 2 || Thread.currentThread().isVirtual()) {
            return false;
        }
        BitSet cpus = cpuSet(node);
        cpus.and(NumaCalls.affinity());
        return !cpus.isEmpty() && NumaCalls.setAffinity(cpus);
    }

    private BitSet cpuSet(int node) {
        return parseList(read("devices/system/node/node" + node + "/cpulist"));
    }

    /** Such as {@code 0-3,8}. */
    private static BitSet parseList(String list) {
        BitSet members = new BitSet();
        for (String range : Splitter.on(',').omitEmptyStrings().split(list)) {
            List<String> ends = Splitter.on('-').splitToList(range);
            members.set(Integer.parseInt(ends.getFirst()), Integer.parseInt(ends.getLast()) + 1);
        }
        return members;
    }

    private String read(String file) {
        try {
            return Files.readString(sysfs.resolve(file), US_ASCII).strip();
        } catch (IOException absent) {
            return "";
        }
    }
}
