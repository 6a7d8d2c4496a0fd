package io.sealgrid.node.internal.admin;

import io.sealgrid.client.security.Certificates;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.client.security.Pem;
import io.sealgrid.node.certs.Authority;
import io.sealgrid.node.certs.Validity;
import io.sealgrid.node.internal.options.Count;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "certs",
        description = "Create a farm's CA, and issue and revoke the certificates of its nodes and clients.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "",
            "Example: sealgrid certs init farm-ca",
            "         sealgrid certs issue gpu1 --ca farm-ca",
            "         sealgrid node --tls gpu1 --listen 10.0.0.1"
        })
public final class CertsCommand {
    private static final String DAYS = "The days until it expires. Default: ${DEFAULT-VALUE}.";

    private final Context context;

    public CertsCommand(Context context) {
        this.context = context;
    }

    @Command(
            name = "init",
            description = "Create a CA: ca.crt, and ca.key, which must stay secret.",
            footer = {"", "Example: sealgrid certs init farm-ca"})
    int init(
            @Parameters(paramLabel = "DIR", description = "The CA's folder. An existing CA is never replaced.")
                    Path folder,
            @Option(names = "--days", paramLabel = "N", defaultValue = "3650", description = DAYS) Count days)
            throws IOException {
        return report(
                folder, Authority.create(folder, Validity.days(days.value())).certificate());
    }

    @Command(
            name = "issue",
            description = "Write the folder that one node or client gives to --tls.",
            footer = {"", "Example: sealgrid certs issue gpu1 --ca farm-ca"})
    int issue(
            @Parameters(paramLabel = "NAME", description = "A name for the member, such as its host's.") String name,
            @Option(names = "--ca", paramLabel = "DIR", required = true, description = "The CA's folder.") Path ca,
            @Option(names = "--out", paramLabel = "DIR", description = "The member's folder. Default: ./NAME.")
                    @Nullable
                    Path out,
            @Option(names = "--days", paramLabel = "N", defaultValue = "730", description = DAYS) Count days)
            throws IOException {
        Path folder = out == null ? Path.of(name) : out;
        return report(folder, Authority.open(ca).issue(name, folder, Validity.days(days.value())));
    }

    @Command(
            name = "revoke",
            description = {
                "Add a certificate to the CA's revocation list, ca.crl.",
                "A member shuts the holder out as soon as that file is in its --tls folder, with no restart."
            },
            footer = {"", "Example: sealgrid certs revoke gpu1/tls.crt --ca farm-ca"})
    int revoke(
            @Parameters(paramLabel = "CERT", description = "The member's tls.crt, or its folder.") Path given,
            @Option(names = "--ca", paramLabel = "DIR", required = true, description = "The CA's folder.") Path ca)
            throws IOException {
        X509Certificate member = Pem.certificates(
                        Files.isDirectory(given) ? given.resolve(Credentials.CERTIFICATE) : given)
                .getFirst();
        boolean added = Authority.open(ca).revoke(member);
        context.print("%s is %s: copy %s into every member's --tls folder"
                .formatted(
                        Certificates.name(member),
                        added ? "revoked" : "already revoked",
                        ca.resolve(Credentials.REVOCATIONS)));
        return ExitCode.OK;
    }

    private int report(Path folder, X509Certificate certificate) throws IOException {
        context.print("%s: %s, valid until %s"
                .formatted(folder, Certificates.name(certificate), Certificates.end(certificate)));
        return ExitCode.OK;
    }
}
