package io.sealgrid.client.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** Reads certificates, keys and revocation lists in PEM form. A message never quotes a file's content. */
public final class Pem {
    private static final int MAX_BYTES = 1 << 20;
    private static final String NO_KEY = " is not an unencrypted PKCS #8 key, which starts with BEGIN PRIVATE KEY";
    private static final String NO_LIST = " is not a revocation list in PEM form, which starts with BEGIN X509 CRL";

    private Pem() {}

    /** At least one, in the file's order. */
    public static List<X509Certificate> certificates(Path file) {
        try {
            List<X509Certificate> certificates =
                    CertificateFactory.getInstance("X.509")
                            .generateCertificates(new ByteArrayInputStream(read(file)))
                            .stream()
                            .map(X509Certificate.class::cast)
                            .toList();
            if (certificates.isEmpty()) {
                throw new CertificateException("the file is empty");
            }
            return certificates;
        } catch (CertificateException malformed) {
            throw new InvalidInputException(file + " is not a certificate in PEM form", malformed);
        }
    }

    /** At least one. Their signatures are not checked. */
    public static List<X509CRL> revocationLists(Path file) {
        List<X509CRL> lists = new ArrayList<>();
        try {
            for (byte[] block : blocks(file, "X509 CRL", NO_LIST)) {
                lists.add(
                        (X509CRL) CertificateFactory.getInstance("X.509").generateCRL(new ByteArrayInputStream(block)));
            }
        } catch (GeneralSecurityException malformed) {
            throw new InvalidInputException(file + NO_LIST, malformed);
        }
        return List.copyOf(lists);
    }

    /** The private half of a certificate's key. */
    public static PrivateKey keyOf(X509Certificate certificate, Path file) {
        byte[] encoded = blocks(file, "PRIVATE KEY", NO_KEY).getFirst();
        PublicKey publicKey = certificate.getPublicKey();
        String mismatch = "%s is not the key of the certificate %s".formatted(file, Certificates.name(certificate));
        try {
            PrivateKey key =
                    KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(encoded));
            if (!arePair(key, publicKey)) {
                throw new InvalidInputException(mismatch);
            }
            return key;
        } catch (GeneralSecurityException | IllegalArgumentException malformed) {
            throw new InvalidInputException(mismatch, malformed);
        }
    }

    /** The signature algorithm that goes with a key. */
    public static String signatureAlgorithm(PrivateKey key) {
        return switch (key.getAlgorithm()) {
            case "EC" -> "SHA256withECDSA";
            case "RSA" -> "SHA256withRSA";
            default -> key.getAlgorithm();
        };
    }

    /** At least one block of the type, or else the message after the file's name. */
    private static List<byte[]> blocks(Path file, String type, String otherwise) {
        // The reader wants each marker at the start of a line, where a byte-order mark or an indent may stand.
        String text = new String(read(file), ISO_8859_1).replaceAll("-----(BEGIN|END) [A-Z0-9 ]+-----", "\n$0\n");
        List<byte[]> blocks = new ArrayList<>();
        try (PemReader reader = new PemReader(new StringReader(text))) {
            for (PemObject block = reader.readPemObject(); block != null; block = reader.readPemObject()) {
                if (block.getType().equals(type)) {
                    blocks.add(block.getContent());
                }
            }
        } catch (IOException | DecoderException malformed) {
            throw new InvalidInputException(file + otherwise, malformed);
        }
        if (blocks.isEmpty()) {
            throw new InvalidInputException(file + otherwise);
        }
        return blocks;
    }

    private static boolean arePair(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(signatureAlgorithm(key));
        signature.initSign(key);
        byte[] ofNothing = signature.sign();
        signature.initVerify(publicKey);
        return signature.verify(ofNothing);
    }

    private static byte[] read(Path file) {
        try {
            if (!Files.isRegularFile(file)) {
                // Fails with the cause, unless it is a folder or a device.
                Files.size(file);
                throw new InvalidInputException(file + " is not a regular file; put the certificate or key there");
            }
            if (Files.size(file) > MAX_BYTES) {
                throw new InvalidInputException(file + " is too large for a certificate, key or revocation list");
            }
            return Files.readAllBytes(file);
        } catch (IOException failure) {
            throw new InvalidInputException("cannot read " + FileFailures.describe(file, failure), failure);
        }
    }
}
