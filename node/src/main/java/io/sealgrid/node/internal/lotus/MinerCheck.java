package io.sealgrid.node.internal.lotus;

import io.sealgrid.node.doctor.Finding;
import io.sealgrid.proofs.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** The doctor's look at the miner. */
public final class MinerCheck {
    static final String TOKEN_REMEDY = "take a token from 'lotus-miner auth api-info --perm admin'";

    private MinerCheck() {}

    /** For a node, which needs no miner: nothing if there is no sign of one, and at worst a warning. */
    public static List<Finding> ifConfigured(Map<String, String> environment) {
        return MinerAddress.isConfigured(environment) ? List.of(look(environment, Finding.Level.WARN)) : List.of();
    }

    public static List<Finding> required(Map<String, String> environment) {
        return List.of(look(environment, Finding.Level.FAIL));
    }

    private static Finding look(Map<String, String> environment, Finding.Level ifBad) {
        try (Miner miner = new Miner(environment)) {
            return Finding.ok("the miner %s answers at %s, and the token has the right 'admin'"
                    .formatted(miner.identify().actor(), miner.address()));
        } catch (InvalidInputException unknown) {
            return new Finding(
                    ifBad, String.valueOf(unknown.getMessage()), "lotus-worker needs that to find its miner");
        } catch (MinerException failure) {
            return new Finding(
                    ifBad,
                    String.valueOf(failure.getMessage()),
                    failure.reason == MinerException.Reason.BAD_TOKEN
                            ? TOKEN_REMEDY
                            : "start lotus-miner, with an API.ListenAddress that this host can reach");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
