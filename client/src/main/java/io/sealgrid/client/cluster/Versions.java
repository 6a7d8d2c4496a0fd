package io.sealgrid.client.cluster;

import io.sealgrid.client.messages.Call;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.configuration.IgniteConfiguration;

/** Keeps members whose messages do not fit from working together. The release plays no part, so that a farm can be upgraded host by host. Ignite itself refuses other versions of Ignite. */
final class Versions {
    private static final String ATTRIBUTE = "sealgrid.messages";

    private Versions() {}

    static IgniteConfiguration addTo(IgniteConfiguration config) {
        Map<String, Object> attributes = new HashMap<>(Map.of(ATTRIBUTE, Integer.toString(Call.VERSION)));
        attributes.putAll(Objects.requireNonNullElse(config.getUserAttributes(), Map.<String, Object>of()));
        return config.setUserAttributes(attributes);
    }

    /** Closes a member that does not match the farm's oldest node. */
    static Member checked(Member member) {
        ClusterNode oldest = member.ignite().cluster().forServers().forOldest().node();
        Object own = member.ignite().cluster().localNode().attribute(ATTRIBUTE);
        if (oldest != null && !Objects.equals(own, oldest.attribute(ATTRIBUTE))) {
            member.close();
            throw new ClusterException(
                    "this release speaks version %s of sealgrid's messages, but node %s speaks version %s"
                            .formatted(own, oldest.consistentId(), oldest.attribute(ATTRIBUTE)));
        }
        return member;
    }
}
