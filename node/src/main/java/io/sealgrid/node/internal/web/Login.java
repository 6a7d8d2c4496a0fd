package io.sealgrid.node.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.BaseEncoding;
import io.sealgrid.node.internal.process.SmallFile;
import io.sealgrid.proofs.InvalidInputException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;

/**
 * The operators' token, and the sessions that it has opened. A page sends its session in a header and never in a cookie,
 * so a request that another site makes a browser send has none. Thread-safe.
 */
public final class Login {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Guesses are not slowed down, so there must be too many to try. */
    private static final int SHORTEST = 16;

    private static final int LONGEST = 1024;

    private final byte[] token;
    private final Cache<String, Boolean> sessions = CacheBuilder.newBuilder()
            .maximumSize(1000)
            .expireAfterWrite(Duration.ofHours(12))
            .build();

    public Login(String token) {
        this.token = token.getBytes(UTF_8);
    }

    public static Login read(Path file) {
        String token = new String(SmallFile.read(file, "token file", LONGEST), UTF_8)
                .replace("\uFEFF", "")
                .strip();
        if (token.length() < SHORTEST || !token.matches("\\p{Graph}+")) {
            throw new InvalidInputException(
                    "%s must hold one word of %d or more ASCII characters, such as 'openssl rand -hex 16' prints"
                            .formatted(file, SHORTEST));
        }
        return new Login(token);
    }

    public static String randomToken() {
        byte[] secret = new byte[16];
        RANDOM.nextBytes(secret);
        return BaseEncoding.base16().lowerCase().encode(secret);
    }

    boolean isToken(String given) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), token);
    }

    /** A script may send the token itself. */
    boolean accepts(String credential) {
        return isToken(credential) || sessions.getIfPresent(credential) != null;
    }

    String openSession() {
        String session = randomToken();
        sessions.put(session, true);
        return session;
    }

    void closeSession(String session) {
        sessions.invalidate(session);
    }
}
