package io.sealgrid.kernels.internal.driver;

/** Gives an urgent proof the card between another prover's long kernels. right_of_way.cuh says why. */
public final class RightOfWay {
    /** A Winning PoSt needs half of it on an H100. Past it, the streams' priorities still hold. */
    private static final int CLAIM_NANOS = 100_000_000;

    private record ClaimCard(int nanos) implements Kernel {
        @Override
        public int threadsPerBlock() {
            return 1;
        }
    }

    private record GiveWay() implements Kernel {
        @Override
        public int threadsPerBlock() {
            return 1;
        }
    }

    private RightOfWay() {}

    /** Only an urgent stream has the right. */
    public static void claim(GpuStream stream) {
        if (stream.isUrgent()) {
            stream.launch(1, new ClaimCard(CLAIM_NANOS));
        }
    }

    public static void release(GpuStream stream) {
        if (stream.isUrgent()) {
            stream.launch(1, new ClaimCard(0));
        }
    }

    /** Holds the stream's later work back while the card is claimed. */
    public static void giveWay(GpuStream stream) {
        if (!stream.isUrgent()) {
            stream.launch(1, new GiveWay());
        }
    }
}
