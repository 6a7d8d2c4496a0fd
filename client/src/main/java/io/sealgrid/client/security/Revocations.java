package io.sealgrid.client.security;

import static java.util.Comparator.comparing;

import io.sealgrid.proofs.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a member's CRL file said when it last made sense. The JDK's own check would refuse everyone if the list were missing,
 * out of date, or from a CA without cRLSign, as those of release 0.1.0 are. Thread-safe.
 */
final class Revocations {
    private static final Logger LOG = LoggerFactory.getLogger(Revocations.class);

    private final Path file;
    private final List<X509Certificate> signers;
    private volatile List<X509CRL> lists = List.of();
    private volatile Optional<String> problem = Optional.empty();
    private String logged = "";

    Revocations(Path file, List<X509Certificate> signers) {
        this.file = file;
        this.signers = signers;
        read();
    }

    /** Such as "was revoked at 2026-01-01T00:00:00Z". */
    Optional<String> whyRevoked(List<X509Certificate> chain) {
        return lists.stream()
                .flatMap(list -> chain.stream().map(list::getRevokedCertificate))
                .filter(Objects::nonNull)
                .findFirst()
                .map(entry -> "was revoked at " + entry.getRevocationDate().toInstant());
    }

    Optional<String> problem() {
        return problem;
    }

    /** Logs what is new, and returns whether the lists have changed. */
    synchronized boolean reread() {
        List<X509CRL> before = lists;
        read();
        boolean changed = !lists.equals(before);
        if (changed) {
            LOG.info("read {}; certificates revoked: {}", file, count());
        }
        problem.filter(now -> !now.equals(logged))
                .ifPresent(now -> LOG.warn("{}; certificates that stay revoked: {}", now, count()));
        logged = problem.orElse("");
        return changed;
    }

    private void read() {
        if (lists.isEmpty() && Files.notExists(file)) {
            problem = Optional.empty();
            return;
        }
        try {
            List<X509CRL> signed =
                    Pem.revocationLists(file).stream().filter(this::isSigned).toList();
            if (signed.isEmpty()) {
                throw new InvalidInputException(file + " is not signed by a CA of " + Credentials.AUTHORITIES);
            }
            if (lists.stream().anyMatch(kept -> signed.stream().anyMatch(list -> isOlder(list, kept)))) {
                throw new InvalidInputException(file + " is older than the list that it has replaced");
            }
            lists = signed;
            problem = signed.stream()
                    .filter(list -> list.getNextUpdate() != null)
                    .map(list -> list.getNextUpdate().toInstant())
                    .filter(Instant.now()::isAfter)
                    .findFirst()
                    .map(end -> file + " expired at " + end);
        } catch (InvalidInputException unusable) {
            problem = Optional.ofNullable(unusable.getMessage());
        }
    }

    private boolean isSigned(X509CRL list) {
        return signers.stream().anyMatch(signer -> Certificates.hasSigned(signer, list));
    }

    /** A list's date has whole seconds, within which a CA's list can only grow. */
    private static boolean isOlder(X509CRL list, X509CRL than) {
        return list.getIssuerX500Principal().equals(than.getIssuerX500Principal())
                && comparing(X509CRL::getThisUpdate)
                                .thenComparingInt(Revocations::size)
                                .compare(list, than)
                        < 0;
    }

    private int count() {
        return lists.stream().mapToInt(Revocations::size).sum();
    }

    private static int size(X509CRL list) {
        return list.getRevokedCertificates() == null
                ? 0
                : list.getRevokedCertificates().size();
    }
}
