package io.sealgrid.node.bench;

/** A benchmark got the same proof twice. */
public final class RepeatedProofException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RepeatedProofException(String sector, int partition) {
        super("partition %d of the sector '%s' repeats an earlier proof, so the times mean nothing"
                .formatted(partition, sector));
    }
}
