package io.sealgrid.node.damocles;

import com.google.common.primitives.Bytes;
import io.sealgrid.client.Priority;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.node.internal.intake.Farm;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeJob;
import io.sealgrid.node.internal.intake.IntakeRules;
import io.sealgrid.node.internal.intake.JobRequest;
import io.sealgrid.node.internal.intake.Payload;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.input.SectorReader;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.Sector;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.PushbackInputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers each line {@code {id, task}} with a line {@code {id, err_msg, output}}, in the order in which they finish. */
public final class Processor {
    private static final Logger LOG = LoggerFactory.getLogger(Processor.class);

    private record Response(
            BigInteger id,
            @Nullable String errMsg,
            @Nullable Output output) {}

    private record Output(List<Integer> proof) {}

    private final PrintWriter out;
    private final Supplier<Intake> intakes;

    public Processor(PrintWriter out, Function<Sector, CompletableFuture<SectorProof>> prover) {
        this(out, CompletableFuture.<Farm>completedFuture(new Farm() {
            @Override
            public CompletableFuture<SectorProof> submit(ProofJob job, SubmitOptions options) {
                return prover.apply((Sector) job);
            }

            @Override
            public boolean serves(CircuitId circuit) {
                return true;
            }
        }));
    }

    /** The intake should be patient, since a failure halts a sealing thread. */
    public Processor(PrintWriter out, Intake intake) {
        this.out = out;
        this.intakes = () -> intake;
    }

    /** The function decides how long to wait. */
    private Processor(PrintWriter out, CompletableFuture<Farm> farm) {
        this.out = out;
        this.intakes = () -> new Intake(farm, IntakeRules.withoutPatience());
    }

    /** Returns once the input has ended and every request has its answer. It closes the intake. */
    public void serve(InputStream in) throws IOException, InterruptedException {
        write("c2 processor ready");
        PushbackInputStream lines = new PushbackInputStream(in, Line.BUFFER_BYTES);
        List<CompletableFuture<?>> answers = new ArrayList<>();
        try (Intake intake = intakes.get()) {
            Line line;
            do {
                line = new Line(lines);
                answers.removeIf(Future::isDone);
                answers.add(answer(line, intake));
            } while (!line.isLast());
            CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                    .get();
        } catch (ExecutionException failure) {
            throw new IllegalStateException(failure.getCause());
        }
        if (out.checkError()) {
            throw new IOException("cannot write to standard output");
        }
    }

    /** Returns once the intake has room for the task. Until then further requests wait in the pipe. */
    private CompletableFuture<?> answer(Line line, Intake intake)
            throws IOException, InterruptedException, ExecutionException {
        Sector sector = null;
        RuntimeException refusal = null;
        try {
            sector = SectorReader.read(line);
        } catch (InvalidInputException bad) {
            refusal = bad;
        }
        line.skipRest();
        BigInteger id = line.id().orElse(null);
        if (id == null) {
            if (!line.isBlank()) {
                LOG.error("a line that has no id cannot be answered, and is passed over");
            }
        } else if (sector == null) {
            write(Json.line(response(id, null, refusal)));
        } else {
            IntakeJob job = intake.submit(JobRequest.forChain(
                    CircuitId.Kind.POREP, id.toString(), Priority.NORMAL, Optional.empty(), Payload.of(sector)));
            CompletableFuture<?> answered = job.outcome()
                    .handle((proof, failure) -> Json.line(response(id, proof, failure)))
                    .thenAccept(this::write);
            job.admitted().get();
            return answered;
        }
        return CompletableFuture.completedFuture(line);
    }

    private static Response response(BigInteger id, @Nullable SectorProof proof, @Nullable Throwable failure) {
        return new Response(
                id,
                failure == null ? null : cause(id, Completions.unwrap(failure)),
                proof == null
                        ? null
                        : new Output(Bytes.asList(proof.chainBytes()).stream()
                                .map(Byte::toUnsignedInt)
                                .toList()));
    }

    private static String cause(BigInteger id, Throwable failure) {
        String message = Quoting.printable(failure.getMessage() == null ? failure.toString() : failure.getMessage());
        LOG.warn("request {} has failed: {}", id, message);
        return message;
    }

    private void write(String line) {
        synchronized (out) {
            out.println(line);
            out.flush();
        }
    }
}
