package io.sealgrid.client.cluster;

import java.util.List;
import java.util.Map;
import org.apache.ignite.Ignition;

/** What Ignite needs of the JVM as a whole. */
final class IgniteRuntime {
    private static final List<String> NEEDED_PACKAGES = List.of("java.lang", "java.nio", "java.util");

    /** Ignite has no other switches for these. "Quiet" mode would print to standard output past the logger. */
    private static final Map<String, String> PROPERTIES = Map.of(
            "IGNITE_UPDATE_NOTIFIER",
            "false",
            "IGNITE_NO_SHUTDOWN_HOOK",
            "true",
            "IGNITE_QUIET",
            "false",
            "IGNITE_NO_ASCII",
            "true",
            "IGNITE_DUMP_THREADS_ON_FAILURE",
            "false",
            "IGNITE_PERFORMANCE_SUGGESTIONS_DISABLED",
            "true");

    private IgniteRuntime() {}

    /** Leaves alone any property that the application has set. */
    static void prepare() {
        PROPERTIES.forEach(System.getProperties()::putIfAbsent);
        for (String name : NEEDED_PACKAGES) {
            if (!Object.class.getModule().isOpen(name, Ignition.class.getModule())) {
                throw new IllegalStateException("Ignite needs " + name
                        + " opened: start the JVM with the options in sealgrid's cluster-config/jvm.options");
            }
        }
    }
}
