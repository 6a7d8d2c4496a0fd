package io.sealgrid.node.certs;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sealgrid.client.security.Certificates;
import io.sealgrid.client.security.Pem;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x509.CRLNumber;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CRLConverter;
import org.bouncycastle.cert.jcajce.JcaX509CRLHolder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A CA's CRL file, which only grows. Another CA's list in it is kept, for a farm that is changing over. */
record RevocationFile(Path file, X509Certificate authority, PrivateKey key) {
    List<X509CRL> lists() {
        return Files.exists(file) ? Pem.revocationLists(file) : List.of();
    }

    /** Returns false if it was there already. */
    boolean add(X509Certificate member) throws IOException {
        Path draft = lock();
        boolean published = false;
        try {
            List<X509CRL> lists = new ArrayList<>(lists());
            List<X509CRL> own = lists.stream()
                    .filter(list -> Certificates.hasSigned(authority, list))
                    .toList();
            if (own.stream().anyMatch(list -> list.isRevoked(member))) {
                return false;
            }
            lists.removeAll(own);
            if (lists.stream()
                    .anyMatch(list -> list.getIssuerX500Principal().equals(member.getIssuerX500Principal()))) {
                throw new InvalidInputException(file + " is damaged: take a copy from a member's folder");
            }
            lists.addFirst(extended(own, member));
            Files.writeString(draft, PemFolder.pem(lists), US_ASCII, WRITE, DSYNC);
            Files.move(draft, file, ATOMIC_MOVE);
            published = true;
            return true;
        } finally {
            if (!published) {
                Files.delete(draft);
            }
        }
    }

    /** The draft is the lock too: of two commands at once, one would lose the other's entry. */
    private Path lock() throws IOException {
        Path draft = Path.of(file + ".part");
        try {
            return Files.createFile(draft);
        } catch (FileAlreadyExistsException busy) {
            throw new InvalidInputException(
                    draft + " exists: delete it, unless another 'certs revoke' is running", busy);
        }
    }

    /** It lasts as long as the CA, so that nobody has to renew it. */
    private X509CRL extended(List<X509CRL> earlier, X509Certificate member) throws IOException {
        Instant now = Instant.now();
        try {
            X509v2CRLBuilder draft = new JcaX509v2CRLBuilder(authority, Date.from(now))
                    .setNextUpdate(authority.getNotAfter())
                    .addExtension(Extension.cRLNumber, false, new CRLNumber(BigInteger.valueOf(now.toEpochMilli())))
                    .addExtension(
                            Extension.authorityKeyIdentifier,
                            false,
                            new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(authority));
            for (X509CRL list : earlier) {
                draft.addCRL(new JcaX509CRLHolder(list));
            }
            draft.addCRLEntry(member.getSerialNumber(), Date.from(now), CRLReason.unspecified);
            return new JcaX509CRLConverter()
                    .getCRL(draft.build(new JcaContentSignerBuilder(Pem.signatureAlgorithm(key)).build(key)));
        } catch (GeneralSecurityException | OperatorCreationException missing) {
            throw new IllegalStateException("this JVM cannot make a revocation list", missing);
        }
    }
}
