package io.sealgrid.client.internal.jobs;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** How a process is named in lists of jobs and in the nodes' logs. */
public final class Submitter {
    private static final String HOST = host();

    private Submitter() {}

    /** Such as {@code gateway@miner1}. */
    public static String named(String role) {
        return role + "@" + HOST;
    }

    private static String host() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException _) {
            return "unknown";
        }
    }
}
