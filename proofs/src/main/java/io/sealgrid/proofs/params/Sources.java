package io.sealgrid.proofs.params;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;

/** Gateways that are asked in turn. The last that served is asked first, so a dead one delays only one file. */
final class Sources {
    interface Attempt {
        void from(Gateway gateway) throws IOException, InterruptedException;
    }

    private static final System.Logger LOG = System.getLogger(Sources.class.getName());

    private final List<Gateway> gateways;
    private volatile int first;

    Sources(List<Gateway> gateways) {
        checkArgument(!gateways.isEmpty(), "there must be a gateway");
        this.gateways = List.copyOf(gateways);
    }

    /** Ends with the first that succeeds, or with a failure that is not a source's. */
    void untilOneServes(Attempt attempt) throws IOException, InterruptedException {
        List<String> failures = new ArrayList<>();
        int start = first;
        for (int i = 0; i < gateways.size(); i++) {
            int index = (start + i) % gateways.size();
            try {
                attempt.from(gateways.get(index));
                first = index;
                return;
            } catch (SourceFailure failure) {
                failures.add(Quoting.printable(String.valueOf(failure.getMessage())));
                if (failures.size() < gateways.size()) {
                    LOG.log(Level.WARNING, "{0}; trying the next gateway", failures.getLast());
                }
            }
        }
        throw new SourceFailure(String.join("; ", failures) + "; try again later, or name another gateway", null);
    }
}
