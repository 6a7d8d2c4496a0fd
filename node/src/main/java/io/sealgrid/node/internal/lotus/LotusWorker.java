package io.sealgrid.node.internal.lotus;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the farm joined to one miner. One thread runs and closes it, before it closes the intake. */
public final class LotusWorker implements AutoCloseable {
    public static final String COST_OF_CANCELLING =
            "Lotus counts this as a failure, which costs one of a sector's three tries before it is sealed anew";

    private static final Logger LOG = LoggerFactory.getLogger(LotusWorker.class);

    /**
     * What a worker is made of.
     *
     * @param listen where the miner calls
     * @param folder for the calls; no other process may be using it
     * @param devices how many serve a circuit now
     */
    public record Plan(HostAndPort listen, Path folder, Keys keys, ToIntFunction<CircuitId> devices, Timing timing) {}

    /** One run of the miner, from its start to its stop. */
    private record MinerRun(String session, Miner.Identity identity) {}

    private final Plan plan;
    private final Miner miner;
    private final MinerTokens tokens;
    private final Capacity capacity;
    private final Sessions sessions;
    private final Calls calls;
    private final RpcServer server;
    private Optional<MinerRun> minerRun = Optional.empty();
    private Optional<Map<CircuitId, Integer>> logged = Optional.empty();
    private String trouble = "";
    private boolean closed;

    /** Listens, and goes on with the calls in the folder. */
    public LotusWorker(Plan plan, Miner miner, Intake intake) throws IOException {
        this.plan = plan;
        this.miner = miner;
        Timing timing = plan.timing();
        String hostname = "sealgrid-" + plan.listen();
        tokens = new MinerTokens(miner, timing);
        capacity = new Capacity(plan.keys().circuits(), plan.devices(), timing.farm());
        sessions = new Sessions(session -> miner.connect(RpcServer.url(ownAddress(plan.listen(), miner), session)));
        calls = new Calls(
                new CallFolder(plan.folder(), hostname), new CallProver(intake, plan.keys(), timing), miner, timing);
        server = new RpcServer(plan.listen(), new RpcServer.Backing(tokens, sessions, calls, plan.keys(), hostname));
        try {
            calls.resume();
        } catch (IOException | RuntimeException failure) {
            server.close();
            calls.close();
            throw failure;
        }
        server.start();
    }

    /** Must come before any HTTP server of this process is opened. */
    public static void allowLongUploads() {
        RpcServer.setLimits();
    }

    /**
     * Takes jobs until that future is done.
     *
     * @throws InvalidInputException if the first thing that the miner says is that the token is bad, or the calls that
     *     are held are another miner's
     */
    public void serve(Future<?> end) throws InterruptedException {
        while (!end.isDone()) {
            poll(() -> offer(join().identity()));
        }
    }

    /** Takes no job, and returns once the miner has every result, or that future is done. */
    public void drain(Future<?> end) throws InterruptedException {
        LOG.info("draining: finishing the calls that are held, and taking no more");
        while (!end.isDone() && !(minerRun.isPresent() && calls.isEmpty() && isQuiet())) {
            poll(this::join);
        }
    }

    /** Waits until the miner sends no more, since a call that is cut off jams its job. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        Timing timing = plan.timing();
        sessions.closeAll();
        calls.stop();
        if (trouble.isEmpty()) {
            await(sessions::areGone, timing.heartbeat());
        }
        if (minerRun.isPresent()) {
            Uninterruptibles.sleepUninterruptibly(timing.quiet());
        }
        await(() -> calls.save() == 0 && (minerRun.isEmpty() || isQuiet()), timing.memory());
        server.close();
        long unsaved = calls.save();
        if (unsaved > 0) {
            LOG.error("{} calls are neither finished nor on disk; the next start returns them as failed", unsaved);
        }
        calls.close();
    }

    private interface Step {
        void run() throws MinerException, InterruptedException;
    }

    private void poll(Step step) throws InterruptedException {
        calls.save();
        try {
            step.run();
            if (!trouble.isEmpty()) {
                LOG.info("the miner answers again");
            }
            trouble = "";
        } catch (MinerException failure) {
            String message = String.valueOf(failure.getMessage());
            if (failure.reason == MinerException.Reason.BAD_TOKEN && minerRun.isEmpty()) {
                throw new InvalidInputException(message + "; " + MinerCheck.TOKEN_REMEDY, failure);
            }
            // Each try to connect names another session.
            String kind = message.replaceAll("session=[\\w-]+", "");
            if (!kind.equals(trouble)) {
                LOG.warn("{}; trying again", message);
            }
            trouble = kind;
        }
        Thread.sleep(plan.timing().poll());
    }

    private MinerRun join() throws MinerException, InterruptedException {
        String session = miner.session();
        if (minerRun.isPresent() && minerRun.get().session().equals(session)) {
            return minerRun.get();
        }
        MinerRun run = new MinerRun(session, miner.identify());
        calls.belongTo(run.identity().actor());
        if (minerRun.isPresent()) {
            LOG.info("the miner has restarted");
            sessions.forgetAll();
            tokens.forgetAll();
        } else {
            warnOfMissingKeys(run.identity());
        }
        calls.failThoseLost();
        logged = Optional.empty();
        minerRun = Optional.of(run);
        return run;
    }

    private void offer(Miner.Identity identity) throws MinerException, InterruptedException {
        Map<CircuitId, Integer> wanted = capacity.wanted(identity.sectorBytes());
        sessions.adjust(wanted, calls.places());
        if (logged.isEmpty()) {
            LOG.info("ready: the miner {} has this worker", identity.actor());
        }
        if (!logged.orElse(Map.of()).equals(wanted)) {
            LOG.info("the farm takes so many jobs at once: {}", wanted);
        }
        logged = Optional.of(wanted);
    }

    private void warnOfMissingKeys(Miner.Identity identity) {
        CircuitId.all().stream()
                .filter(circuit -> Keys.isOfUse(circuit) && circuit.size().bytes() == identity.sectorBytes())
                .filter(circuit -> !plan.keys().circuits().contains(circuit))
                .forEach(circuit ->
                        LOG.warn("there is no key for {}, so its jobs are left to Lotus' own workers", circuit));
    }

    private boolean isQuiet() {
        return server.hasHadNoJobFor(plan.timing().quiet());
    }

    private void await(BooleanSupplier condition, Duration most) {
        long end = System.nanoTime() + most.toNanos();
        while (!condition.getAsBoolean() && System.nanoTime() - end < 0) {
            Uninterruptibles.sleepUninterruptibly(plan.timing().poll().dividedBy(4));
        }
    }

    /** On all interfaces, it is the address from which this host reaches the miner. Nothing is sent to find that. */
    private static HostAndPort ownAddress(HostAndPort listen, Miner miner) throws MinerException {
        if (!InetAddresses.isInetAddress(listen.getHost())
                || !InetAddresses.forString(listen.getHost()).isAnyLocalAddress()) {
            return listen;
        }
        MinerAddress address = miner.address();
        try (DatagramSocket route = new DatagramSocket()) {
            route.connect(InetAddress.getByName(address.rpc().getHost()), listen.getPort());
            return HostAndPort.fromParts(InetAddresses.toAddrString(route.getLocalAddress()), listen.getPort());
        } catch (IOException | UncheckedIOException failure) {
            throw MinerException.away("no route to the miner at %s: %s".formatted(address, failure.getMessage()));
        }
    }
}
