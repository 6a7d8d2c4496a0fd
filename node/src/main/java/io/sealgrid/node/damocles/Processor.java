package io.sealgrid.node.damocles;

import com.google.common.primitives.Bytes;
import io.sealgrid.client.SectorProof;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.input.SectorReader;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.porep.Sector;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.PushbackInputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers each line {@code {id, task}} with a line {@code {id, err_msg, output}}, in the order in which they finish. */
public final class Processor {
    private static final Logger LOG = LoggerFactory.getLogger(Processor.class);

    /** Bounds the heap: further requests wait in the pipe. */
    private static final int MAX_UNFINISHED = 64;

    private record Response(
            BigInteger id,
            @Nullable String errMsg,
            @Nullable Output output) {}

    private record Output(List<Integer> proof) {}

    private final PrintWriter out;
    private final Function<Sector, CompletableFuture<SectorProof>> prover;
    private final Semaphore places = new Semaphore(MAX_UNFINISHED);

    public Processor(PrintWriter out, Function<Sector, CompletableFuture<SectorProof>> prover) {
        this.out = out;
        this.prover = prover;
    }

    /** Returns once the input has ended and every request has its answer. */
    public void serve(InputStream in) throws IOException, InterruptedException {
        write("c2 processor ready");
        PushbackInputStream lines = new PushbackInputStream(in, Line.BUFFER_BYTES);
        Line line;
        do {
            places.acquire();
            line = new Line(lines);
            var _ = answer(line).whenComplete((_, _) -> places.release());
        } while (!line.isLast());
        places.acquire(MAX_UNFINISHED);
        if (out.checkError()) {
            throw new IOException("cannot write to standard output");
        }
    }

    private CompletableFuture<?> answer(Line line) throws IOException {
        Sector sector = null;
        RuntimeException refusal = null;
        try {
            sector = SectorReader.read(line);
            sector.statement().proof().requireInteractive();
        } catch (InvalidInputException bad) {
            refusal = bad;
        }
        line.skipRest();
        BigInteger id = line.id().orElse(null);
        if (id == null) {
            if (!line.isBlank()) {
                LOG.error("a line that has no id cannot be answered, and is passed over");
            }
            return CompletableFuture.completedFuture(line);
        }
        CompletableFuture<SectorProof> proof =
                refusal == null && sector != null ? prover.apply(sector) : CompletableFuture.failedFuture(refusal);
        return proof.whenComplete((proved, failure) -> write(Json.line(response(id, proved, failure))));
    }

    private static Response response(BigInteger id, @Nullable SectorProof proof, @Nullable Throwable failure) {
        return new Response(
                id,
                failure == null ? null : cause(id, Completions.unwrap(failure)),
                proof == null
                        ? null
                        : new Output(Bytes.asList(proof.bytes()).stream()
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
