package io.sealgrid.node.internal.prove;

import io.sealgrid.client.SectorProof;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.internal.process.Failures;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.util.function.Function;

/** Prints what becomes of a run's jobs, and keeps its exit status. */
final class Results {
    /** Stores a proof if there is a place for it, and gives the line to print. */
    interface Line {
        String of(ListedJob job, SectorProof proof) throws IOException;
    }

    private final Context context;
    private final Line line;
    private final boolean goesOn;
    private int status = ExitCode.OK;
    private int proved;
    private int skipped;

    private Results(Context context, Line line, boolean goesOn) {
        this.context = context;
        this.line = line;
        this.goesOn = goesOn;
    }

    /** Bare hex. The run must end at a failure, so that line k is job k. */
    static Results inOrder(Context context, Function<SectorProof, String> hex) {
        return new Results(context, (_, proof) -> hex.apply(proof), false);
    }

    /** Lines that name their job, so the run can go on past a failure. */
    static Results named(Context context, Line line) {
        return new Results(context, line, true);
    }

    boolean goesOn() {
        return goesOn;
    }

    /** A proof that cannot be stored fails its own job. Only a closed standard output ends the run. */
    void proved(ListedJob job, SectorProof proof) throws IOException {
        String text;
        try {
            text = line.of(job, proof);
        } catch (IOException unstored) {
            failed(job.name() + ": ", unstored);
            return;
        }
        context.print(Quoting.printable(text));
        proved++;
    }

    void skipped(String file) {
        context.out().println(Quoting.printable("skipped " + file));
        skipped++;
    }

    /** For a refusal before any proving, whose message names its subject. It is thrown again unless the run goes on. */
    void refused(InvalidInputException refusal) {
        if (!goesOn) {
            throw refusal;
        }
        failed("", refusal);
    }

    /** A failure that another try may mend outranks bad input. */
    void failed(String prefix, Throwable failure) {
        int code = Failures.report(prefix, failure, context.err());
        status = status == ExitCode.FAILED ? status : code;
    }

    /** Returns the exit status of a run of so many jobs. */
    int finish(int jobs) {
        if (goesOn) {
            context.err().printf("%s proved, %s skipped, %s failed%n", proved, skipped, jobs - proved - skipped);
        }
        return status;
    }
}
