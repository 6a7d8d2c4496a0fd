package io.sealgrid.client.security;

import java.security.cert.CertificateException;

/** A certificate that would hold, had its CA not revoked it. */
final class RevokedException extends CertificateException {
    private static final long serialVersionUID = 1L;

    RevokedException(String message) {
        super(message);
    }
}
