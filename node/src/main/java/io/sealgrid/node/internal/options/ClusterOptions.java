package io.sealgrid.node.internal.options;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.client.security.Security;
import io.sealgrid.proofs.InvalidInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to find the farm. */
public final class ClusterOptions {
    @Option(
            names = "--cluster",
            paramLabel = "HOST:PORT",
            split = ",",
            description = "Discovery addresses of the farm's nodes.")
    public List<HostAndPort> peers = new ArrayList<>();

    @Option(
            names = "--config",
            paramLabel = "XML",
            description = "Ignite settings to use instead of cluster-config/sealgrid.xml.")
    @Nullable
    public Path config;

    @Option(
            names = "--tls",
            paramLabel = "DIR",
            description = "This member's certificate folder, from 'sealgrid certs issue'.")
    @Nullable
    public Path tls;

    public ClusterSettings settings() {
        Security security = tls == null ? Security.LOOPBACK : Security.tls(Credentials.read(tls));
        return new ClusterSettings(Optional.ofNullable(config), List.copyOf(peers), security);
    }

    /** For a command that uses either a farm or a node of its own. */
    public void requireFits(ProverFlags prover) {
        if (!peers.isEmpty() && prover.anyGiven()) {
            throw new InvalidInputException(
                    "--devices, --device-memory and --witness-threads do not go with --cluster: give them to its nodes");
        }
        if (peers.isEmpty() && tls != null) {
            throw new InvalidInputException("--tls needs --cluster: without it, this command joins no farm");
        }
    }

    public ProofClient.Builder applyTo(ProofClient.Builder client) {
        client.cluster(peers.stream().map(HostAndPort::toString).toArray(String[]::new));
        Optional.ofNullable(config).ifPresent(client::config);
        Optional.ofNullable(tls).ifPresent(client::tls);
        return client;
    }
}
