package io.sealgrid.node.internal.options;

import com.google.common.net.HostAndPort;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;

/** {@code HOST:PORT} on the command line. Neither part has a default, so that nothing is opened by a guess. */
public record HttpAddress(HostAndPort value) {
    public static HttpAddress parse(String text) {
        String wrong = Quoting.quote(text) + " is not HOST:PORT";
        try {
            HostAndPort address = HostAndPort.fromString(text);
            if (address.getHost().isBlank() || address.getPortOrDefault(0) == 0) {
                throw new InvalidInputException(wrong);
            }
            return new HttpAddress(address);
        } catch (IllegalArgumentException malformed) {
            throw new InvalidInputException(wrong, malformed);
        }
    }
}
