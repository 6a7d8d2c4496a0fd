package io.sealgrid.node.certs;

import io.sealgrid.client.security.Certificates;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.client.security.Pem;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A CA in a folder, which signs the certificates of one farm's members. Keys are ECDSA on P-256. */
public final class Authority {
    public static final String KEY = "ca.key";

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int SERIAL_BITS = 128;

    /** The CA's own certificate comes first. Members get all, so a farm can trust two CAs while it changes over. */
    private final List<X509Certificate> trusted;

    private final PrivateKey key;
    private final RevocationFile revoked;

    private Authority(Path folder, List<X509Certificate> trusted, PrivateKey key) {
        this.trusted = trusted;
        this.key = key;
        revoked = new RevocationFile(folder.resolve(Credentials.REVOCATIONS), trusted.getFirst(), key);
    }

    /** Writes a new CA. Its name has a random part, by which messages tell two CAs apart. */
    public static Authority create(Path folder, Validity validity) throws IOException {
        X500Principal name =
                new X500Principal("CN=sealgrid CA " + HexFormat.of().toHexDigits(RANDOM.nextInt()));
        try {
            KeyPair keys = newKeys();
            X509Certificate certificate = sign(
                    draft(name, name, keys.getPublic(), validity)
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                            .addExtension(
                                    Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign)),
                    keys.getPrivate());
            new PemFolder(folder)
                    .key(KEY, keys.getPrivate())
                    .certificates(Credentials.AUTHORITIES, List.of(certificate))
                    .write();
            return new Authority(folder, List.of(certificate), keys.getPrivate());
        } catch (GeneralSecurityException | OperatorCreationException missing) {
            throw new IllegalStateException("this JVM cannot make certificates", missing);
        }
    }

    public static Authority open(Path folder) {
        Path file = folder.resolve(Credentials.AUTHORITIES);
        List<X509Certificate> trusted = Pem.certificates(file);
        Certificates.whyOutOfDate(trusted.getFirst()).ifPresent(why -> {
            throw new InvalidInputException("%s: the CA %s".formatted(file, why));
        });
        return new Authority(folder, trusted, Pem.keyOf(trusted.getFirst(), folder.resolve(KEY)));
    }

    public X509Certificate certificate() {
        return trusted.getFirst();
    }

    /** Writes a member's folder, fit for a node or a client. The certificate does not outlast the CA's. */
    public X509Certificate issue(String name, Path folder, Validity validity) throws IOException {
        // 64 is X.509's limit. These characters mean nothing special in a distinguished name or a path.
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._@-]{0,63}")) {
            throw new InvalidInputException(Quoting.quote(name)
                    + " is not a name: use up to 64 letters, digits and . _ @ -, starting with a letter or digit");
        }
        KeyPurposeId[] bothRoles = {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
        try {
            KeyPair keys = newKeys();
            X509Certificate certificate = sign(
                    draft(
                                    certificate().getSubjectX500Principal(),
                                    new X500Principal("CN=" + name),
                                    keys.getPublic(),
                                    validity.endingBy(Certificates.end(certificate())))
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                            .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(bothRoles))
                            .addExtension(
                                    Extension.authorityKeyIdentifier,
                                    false,
                                    new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate())),
                    key);
            new PemFolder(folder)
                    .key(Credentials.KEY, keys.getPrivate())
                    .certificates(Credentials.CERTIFICATE, List.of(certificate))
                    .certificates(Credentials.AUTHORITIES, trusted)
                    .revocations(Credentials.REVOCATIONS, revoked.lists())
                    .write();
            return certificate;
        } catch (GeneralSecurityException | OperatorCreationException missing) {
            throw new IllegalStateException("this JVM cannot make certificates", missing);
        }
    }

    /** Adds a member's certificate to the CA's CRL file. Returns false if it was there already. */
    public boolean revoke(X509Certificate member) throws IOException {
        if (member.equals(certificate())) {
            throw new InvalidInputException(
                    "that is the CA's own certificate: give a member's " + Credentials.CERTIFICATE);
        }
        try {
            member.verify(certificate().getPublicKey());
        } catch (GeneralSecurityException otherKey) {
            throw new InvalidInputException(
                    "the certificate %s is not from the CA %s"
                            .formatted(Certificates.name(member), Certificates.name(certificate())),
                    otherKey);
        }
        return revoked.add(member);
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"), RANDOM);
        return generator.generateKeyPair();
    }

    private static X509v3CertificateBuilder draft(
            X500Principal issuer, X500Principal subject, PublicKey key, Validity validity)
            throws IOException, GeneralSecurityException {
        BigInteger serial = new BigInteger(SERIAL_BITS, RANDOM).setBit(SERIAL_BITS);
        return new JcaX509v3CertificateBuilder(
                        issuer, serial, Date.from(validity.start()), Date.from(validity.end()), subject, key)
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key));
    }

    private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key)
            throws GeneralSecurityException, OperatorCreationException {
        return new JcaX509CertificateConverter()
                .getCertificate(draft.build(new JcaContentSignerBuilder(Pem.signatureAlgorithm(key)).build(key)));
    }
}
