package io.sealgrid.proofs.r1cs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;

/** Runs the witness program of one template for instance after instance, on one thread. */
final class InstanceRunner {
    private static final VarHandle WORD = JAVA_LONG.varHandle();

    private final Template template;
    private final Frame frame;
    private final long[] ownBits;

    InstanceRunner(Template template) {
        this.template = template;
        frame = template.program().newFrame();
        ownBits = new long[Math.ceilDiv(template.ownVariables(), Long.SIZE)];
    }

    /** The instance's imports must be in the witness, and its own bits must still be 0. */
    void run(Instance instance, List<Fr> advice, Witness witness) {
        for (int i = 0; i < template.fieldImports(); i++) {
            frame.fields[i] = witness.value(instance.variable(i));
        }
        loadBitsAndAdvice(instance, advice, witness);
        try {
            template.program().run(frame, ownBits);
        } catch (WitnessProgram.BrokenRow broken) {
            throw instance.unsatisfied(broken.row);
        }
        int firstSlot = witness.circuit().fields().rank(instance.firstVariable());
        for (int i = 0; i < template.ownFields(); i++) {
            frame.fields[template.fieldImports() + i].write(witness.fields(), firstSlot + i);
        }
        storeBits(witness.bits(), instance.firstVariable());
    }

    /** The same for the bits alone. */
    void runBits(Instance instance, List<Fr> advice, Witness witness) {
        loadBitsAndAdvice(instance, advice, witness);
        template.program().runBits(frame, ownBits);
        storeBits(witness.bits(), instance.firstVariable());
    }

    private void loadBitsAndAdvice(Instance instance, List<Fr> advice, Witness witness) {
        frame.advice = advice.subList(instance.firstAdvice(), advice.size());
        int fieldImports = template.fieldImports();
        int bitImports = template.imports() - fieldImports;
        Arrays.fill(frame.words, 0, Math.ceilDiv(bitImports, Long.SIZE), 0);
        for (int i = 0; i < bitImports; i++) {
            frame.words[i / Long.SIZE] |= witness.bit(instance.variable(fieldImports + i)) << i;
        }
    }

    private void storeBits(MemorySegment bits, int firstVariable) {
        int shift = firstVariable % Long.SIZE;
        long spill = 0;
        for (int i = 0; i <= ownBits.length; i++) {
            long own = i < ownBits.length ? ownBits[i] : 0;
            long word = own << shift | spill;
            spill = own >>> 1 >>> (Long.SIZE - 1 - shift);
            long offset = (long) (firstVariable / Long.SIZE + i) * Long.BYTES;
            if (word == 0) {
                continue;
            }
            if (i == 0 || i >= ownBits.length - 1) {
                // A neighbouring section may be writing the rest of this word.
                long _ = (long) WORD.getAndBitwiseOr(bits, offset, word);
            } else {
                bits.set(JAVA_LONG, offset, word);
            }
        }
    }
}
