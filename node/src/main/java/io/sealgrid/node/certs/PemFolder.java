package io.sealgrid.node.certs;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.PrivateKey;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;

/** Writes a set of new PEM files: all or none, and never over an existing one. */
final class PemFolder {
    private record Entry(Path file, String text, String permissions) {}

    private final Path folder;
    private final List<Entry> entries = new ArrayList<>();

    PemFolder(Path folder) {
        this.folder = folder;
    }

    PemFolder key(String name, PrivateKey key) throws IOException {
        entries.add(new Entry(folder.resolve(name), pem(List.of(new JcaPKCS8Generator(key, null))), "rw-------"));
        return this;
    }

    PemFolder certificates(String name, List<X509Certificate> certificates) throws IOException {
        entries.add(new Entry(folder.resolve(name), pem(certificates), "rw-r--r--"));
        return this;
    }

    /** No file if there are none. */
    PemFolder revocations(String name, List<X509CRL> lists) throws IOException {
        if (!lists.isEmpty()) {
            entries.add(new Entry(folder.resolve(name), pem(lists), "rw-r--r--"));
        }
        return this;
    }

    void write() throws IOException {
        for (Entry entry : entries) {
            if (Files.exists(entry.file(), NOFOLLOW_LINKS)) {
                throw new InvalidInputException(entry.file() + " exists, and is never replaced: name another folder");
            }
        }
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new InvalidInputException(folder + " is not a folder");
        }
        Files.createDirectories(folder, permissions("rwx------"));
        List<Path> written = new ArrayList<>();
        try {
            for (Entry entry : entries) {
                // The mode is set as the file is made, so a key is never open to others.
                try (FileChannel out =
                        FileChannel.open(entry.file(), Set.of(CREATE_NEW, WRITE), permissions(entry.permissions()))) {
                    written.add(entry.file());
                    ByteBuffer text = US_ASCII.encode(entry.text());
                    while (text.hasRemaining()) {
                        out.write(text);
                    }
                    out.force(true);
                }
            }
        } catch (IOException failure) {
            for (Path file : written) {
                Files.deleteIfExists(file);
            }
            throw FileFailures.at(folder, failure);
        }
    }

    private static FileAttribute<Set<PosixFilePermission>> permissions(String text) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(text));
    }

    static String pem(List<?> objects) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter out = new JcaPEMWriter(text)) {
            for (Object object : objects) {
                out.writeObject(object);
            }
        }
        return text.toString();
    }
}
