package io.sealgrid.proofs.params;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.Srs;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.derived.DerivedFile;
import io.sealgrid.proofs.internal.derived.KeyOrigin;
import io.sealgrid.proofs.internal.derived.SourceKey;
import io.sealgrid.proofs.internal.files.FileFailures;
import io.sealgrid.proofs.internal.keys.KeyChoice;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.r1cs.Circuit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** The two files of one circuit in a folder. Runs the checks, cheapest first, and puts the file's name to any error. */
record KeyFiles(Path folder, String circuitName, OfficialFiles official, boolean allowTestParams) {
    /** The largest official key, that of Window PoSt, has 2.4 MiB. */
    static final long MAX_VK_BYTES = 16 << 20;

    private interface ParamsWork<T> {
        T run(ParamsReader reader, Circuit circuit, FileStamp stamp) throws IOException;
    }

    Path params() {
        return folder.resolve(official.params().name());
    }

    Path vk() {
        return folder.resolve(official.vk().name());
    }

    VerifyingKey readVerifyingKey() {
        return checks().on(vk(), () -> {
            if (FileChecks.sizeOf(vk()) > MAX_VK_BYTES) {
                throw new InvalidInputException("it is too large for a verifying key");
            }
            byte[] bytes = Files.readAllBytes(vk());
            if (!allowTestParams) {
                FileChecks.requireOfficial(Digests.of(bytes), official.vk());
            }
            return VerifyingKey.fromBytes(bytes);
        });
    }

    void checkQuickly(Supplier<Circuit> compile) {
        withParams(compile, (reader, _, _) -> reader);
    }

    void checkWithDigest(Supplier<Circuit> compile, Digests digests, Progress progress) {
        withParams(compile, (reader, _, stamp) -> {
            checkDigest(digests, stamp, progress);
            return reader;
        });
    }

    ProvingKey load(
            Supplier<Circuit> compile, HostMemory memory, Digests digests, Placement placement, Progress progress) {
        return load(compile, new KeyChoice(Optional.empty(), true), memory, digests, placement, progress);
    }

    ProvingKey load(
            Supplier<Circuit> compile,
            KeyChoice choice,
            HostMemory memory,
            Digests digests,
            Placement placement,
            Progress progress) {
        return withParams(compile, (reader, circuit, stamp) -> {
            KeyLayout layout = new KeyLayout(circuit, choice.derivedFile().isPresent(), choice.withB1());
            memory.require(layout.bytes(), "the SRS of " + circuitName);
            checkDigest(digests, stamp, progress);
            LongConsumer bytesDone = progress.begin(
                    "loading " + circuitName + (layout.derived() ? " with its derived key" : ""), layout.bytes());
            MemoryBlock block = MemoryBlock.allocate(layout.bytes(), placement);
            try {
                choice.derivedFile()
                        .ifPresent(file -> new DerivedFile(file, origin(circuit, reader.vk()))
                                .read(section -> layout.slice(block.segment(), section), bytesDone));
                for (Section section : layout.sections()) {
                    if (!(layout.derived() && DerivedFile.SECTIONS.contains(section))) {
                        reader.read(section, layout.slice(block.segment(), section), bytesDone);
                    }
                }
                stamp.requireUnchanged(params());
                return layout.keyIn(block, reader.vk());
            } catch (IOException | RuntimeException | Error e) {
                block.close();
                throw e;
            }
        });
    }

    /** A key is derived only from a file that has passed {@link #checkDigest}, so it knows the digest unseen. */
    KeyOrigin origin(Circuit circuit, VerifyingKey key) {
        return new KeyOrigin(
                circuit, allowTestParams ? KeyOrigin.TEST : official.params().digest(), Digests.of(key.toBytes()));
    }

    SourceKey source(Supplier<Circuit> compile, Digests digests, Progress progress) {
        return withParams(compile, (first, circuit, stamp) -> {
            checkDigest(digests, stamp, progress);
            return new SourceKey() {
                @Override
                public KeyOrigin origin() {
                    return KeyFiles.this.origin(circuit, first.vk());
                }

                @Override
                public void read(Section section, MemorySegment points, LongConsumer bytesDone) {
                    checks().on(params(), () -> {
                        try (FileChannel file = FileChannel.open(params())) {
                            new ParamsReader(file, ParamsFormat.of(circuit), first.vk())
                                    .read(section, points, bytesDone);
                        }
                        stamp.requireUnchanged(params());
                        return points;
                    });
                }
            };
        });
    }

    void checkWritable(Circuit circuit, Point alphaG1) {
        long free = checks().on(folder, () -> {
            if (!Files.isWritable(Files.createDirectories(folder))) {
                throw new AccessDeniedException(folder.toString());
            }
            return Files.getFileStore(folder).getUsableSpace();
        });
        for (Path file : List.of(params(), vk())) {
            if (!checks().on(file, () -> ParamsWriter.mayReplace(file, alphaG1))) {
                throw checks().refusal(
                                file, "it holds another setup's parameters; remove it, or choose another folder");
            }
        }
        long needed = ParamsFormat.of(circuit).fileBytes();
        if (free < needed) {
            throw checks().refusal(
                            folder,
                            "%s is free, but the file takes %s".formatted(Sizes.format(free), Sizes.format(needed)));
        }
    }

    void write(ProvingKey key, Progress progress) {
        Srs srs = key.srs();
        checkWritable(key.circuit(), srs.vk().alphaG1());
        try {
            ParamsWriter.write(
                    srs,
                    params(),
                    vk(),
                    Workers.all(),
                    progress.begin("writing " + circuitName, srs.layout().bytes()));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + FileFailures.describe(params(), e), e);
        }
    }

    /** Compiling takes seconds, so it waits until both files are known to be there. */
    private <T> T withParams(Supplier<Circuit> compile, ParamsWork<T> work) {
        checks().on(params(), () -> FileChecks.sizeOf(params()));
        VerifyingKey key = readVerifyingKey();
        Circuit circuit = compile.get();
        return checks().on(params(), () -> {
            FileStamp stamp = FileStamp.of(params());
            try (FileChannel file = FileChannel.open(params())) {
                return work.run(new ParamsReader(file, ParamsFormat.of(circuit), key), circuit, stamp);
            }
        });
    }

    private void checkDigest(Digests digests, FileStamp stamp, Progress progress) throws IOException {
        if (!allowTestParams) {
            String stage = "checking the digest of " + circuitName;
            FileChecks.requireOfficial(
                    digests.of(params(), stamp, () -> progress.begin(stage, stamp.size())), official.params());
        }
    }

    private FileChecks checks() {
        return new FileChecks(circuitName);
    }
}
