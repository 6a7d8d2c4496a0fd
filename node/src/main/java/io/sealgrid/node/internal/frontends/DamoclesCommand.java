package io.sealgrid.node.internal.frontends;

import io.sealgrid.client.ProofClient;
import io.sealgrid.node.damocles.Processor;
import io.sealgrid.node.internal.farm.FarmConnection;
import io.sealgrid.node.internal.farm.FarmOptions;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeRules;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.proofs.circuits.CircuitId;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "damocles",
        description = {
            "Be damocles-worker's external Commit Phase 2 processor, on standard input and output.",
            "Without --cluster it starts a node of its own."
        },
        footer = {"", "Example: sealgrid damocles --params params --cluster 10.0.0.1 --tls worker"})
public final class DamoclesCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    FarmOptions farm = new FarmOptions();

    @Mixin
    FrontEndOptions frontEnd = new FrontEndOptions();

    public DamoclesCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException, ExecutionException {
        List<CircuitId> circuits = farm.check(context, circuit -> circuit.kind() == CircuitId.Kind.POREP);
        CompletableFuture<ProofClient> client = new CompletableFuture<>();
        Intake intake = farm.intake(client, circuits, IntakeRules.patient());
        try (FrontEnd _ = frontEnd.open("damocles", intake);
                FarmConnection connection = farm.connect(context, circuits)) {
            var _ = connection.client().thenAccept(client::complete);
            Processor processor = new Processor(context.out(), intake);
            CompletableFuture<Void> served = new CompletableFuture<>();
            // A read of standard input heeds no interrupt, so it must not be this thread's.
            Thread.ofPlatform().daemon().name("sealgrid-damocles").start(() -> {
                try {
                    processor.serve(context.in());
                    served.complete(null);
                } catch (IOException | InterruptedException | RuntimeException | Error failure) {
                    served.completeExceptionally(failure);
                }
            });
            CompletableFuture.anyOf(served, connection.end()).get();
        }
        return ExitCode.OK;
    }
}
