package io.sealgrid.proofs.groth16;

import static io.sealgrid.proofs.curve.Group.G1;
import static io.sealgrid.proofs.curve.Group.G2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.BadPoints;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Pairing;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Makes its proofs from the secrets of a test key, which needs no circuit. */
class VerifierTest {
    private static final TestKey SECRETS = TestKey.fromLabel("verifier");
    private static final List<Fr> IC = List.of(Fr.hash("ic0"), Fr.hash("ic1"), Fr.hash("ic2"));
    private static final List<Fr> INPUTS = List.of(Fr.of(5), Fr.hash("input"));
    private static final VerifyingKey KEY = new VerifyingKey(
            g1(SECRETS.alpha()),
            g1(SECRETS.beta()),
            g2(SECRETS.beta()),
            g2(SECRETS.gamma()),
            g1(SECRETS.delta()),
            g2(SECRETS.delta()),
            IC.stream().map(VerifierTest::g1).toList());

    private final Verifier verifier = new Verifier(KEY);
    private final Proof proof = ProofAssembly.assemble(KEY, sums(), SECRETS.blinding());

    @Test
    void aRandomBlindingNeedsNoSumOverB1AndStillHidesEveryPoint() {
        QuerySums all = sums();
        QuerySums needed = new QuerySums(all.h(), all.l(), all.a(), G1.identity(), all.b2());
        SecureRandom random = new SecureRandom();
        List<Blinding> blindings =
                Stream.generate(() -> Blinding.random(random)).limit(4).toList();
        List<Proof> proofs = blindings.stream()
                .map(blinding -> ProofAssembly.assemble(KEY, needed, blinding))
                .toList();

        assertThat(blindings).noneMatch(blinding -> blinding.witnessSections().contains(Section.B1));
        assertThat(proofs).allMatch(verifier.prepare(INPUTS));
        assertThat(proofs.stream().flatMap(each -> Stream.of(each.a(), each.b(), each.c())))
                .doesNotHaveDuplicates();
        // The scale alone would leave e(A, B) as it is, and so give the witness's sums away.
        assertThat(proofs.stream()
                        .map(each -> Pairing.of(each.a(), each.b())
                                .times(Pairing.of(
                                        proofs.getFirst().a().negate(),
                                        proofs.getFirst().b()))
                                .isOne()))
                .containsExactly(true, false, false, false);
        assertThat(SECRETS.blinding().witnessSections()).contains(Section.B1);
        assertThat(verifier.verify(ProofAssembly.assemble(KEY, needed, SECRETS.blinding()), INPUTS))
                .isFalse();
    }

    @Test
    void aBlindingThatWouldShowAIsRefused() {
        assertThatThrownBy(() -> new Blinding(Fr.ZERO, Fr.of(7), Fr.ONE)).hasMessageContaining("hides A");
        assertThatThrownBy(() -> new Blinding(Fr.of(3), Fr.of(7), Fr.ZERO)).hasMessageContaining("no inverse");
    }

    @Test
    void aPreparedCheckGivesTheSameVerdictsWhoeverDoesItsWork() {
        Proof wrong = new Proof(proof.a(), proof.b(), proof.c().plus(G1.generator()));
        for (Executor meanwhile : List.<Executor>of(Runnable::run, Thread::startVirtualThread, _ -> {})) {
            assertThat(verifier.prepare(INPUTS, meanwhile))
                    .rejects(wrong)
                    .accepts(proof)
                    .rejects(wrong);
            assertThat(verifier.prepare(INPUTS.reversed(), meanwhile)).rejects(proof);
        }
    }

    @Test
    void acceptsAnAssembledProofUnderAnyBlinding() {
        Proof other = ProofAssembly.assemble(KEY, sums(), new Blinding(Fr.ZERO, Fr.of(-1), Fr.of(5)));
        Proof scaled = ProofAssembly.assemble(KEY, sums(), new Blinding(Fr.of(3), Fr.of(-1), Fr.of(5)));
        assertThat(scaled).isNotEqualTo(proof);
        assertThat(verifier.verify(scaled, INPUTS)).isTrue();
        assertThat(other).isNotEqualTo(proof);
        assertThat(verifier.verify(other, INPUTS)).isTrue();
        assertThat(verifier.verify(Proof.fromBytes(proof.toBytes()), INPUTS)).isTrue();
    }

    @Test
    void rejectsChangedInputs() {
        assertThat(verifier.verify(proof, List.of(Fr.of(6), INPUTS.get(1)))).isFalse();
        assertThat(verifier.verify(proof, List.of(INPUTS.get(0), Fr.ZERO))).isFalse();
        assertThat(verifier.verify(proof, INPUTS.reversed())).isFalse();
        assertThatThrownBy(() -> verifier.verify(proof, INPUTS.subList(0, 1)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("for 2 public inputs, not 1");
    }

    @Test
    void rejectsAProofWithAnyByteChanged() {
        for (int i = 0; i < Proof.BYTES; i++) {
            byte[] changed = proof.toBytes();
            changed[i] ^= 0x20;
            assertThat(accepts(changed)).as("byte %d", i).isFalse();
        }
    }

    @Test
    void rejectsEachKindOfBadPointInEachPlace() {
        for (Point bad : badPoints(G1)) {
            assertThat(verifier.verify(new Proof(bad, proof.b(), proof.c()), INPUTS))
                    .isFalse();
            assertThat(verifier.verify(new Proof(proof.a(), proof.b(), bad), INPUTS))
                    .isFalse();
        }
        for (Point bad : badPoints(G2)) {
            assertThat(verifier.verify(new Proof(proof.a(), bad, proof.c()), INPUTS))
                    .isFalse();
        }
    }

    @Test
    void rejectsAProofShiftedByAPointThatThePairingCannotSee() {
        Point outside = BadPoints.outsideSubgroup(G1);
        // r times a point has an order prime to r. Double and add, as times() assumes the subgroup.
        Point torsion = G1.identity();
        for (int bit = Fr.BITS - 1; bit >= 0; bit--) {
            torsion = torsion.doubled(1).plus(Fr.MODULUS.testBit(bit) ? outside : G1.identity());
        }
        Proof shifted = new Proof(proof.a(), proof.b(), proof.c().plus(torsion));
        assertThat(verifier.verify(shifted, INPUTS)).isFalse();
        assertThatThrownBy(() -> Proof.fromBytes(shifted.toBytes()))
                .hasMessage("C of the proof: the point is outside the subgroup");
    }

    @Test
    void readingAProofNamesWhatIsWrong() {
        byte[] offCurve = proof.toBytes();
        System.arraycopy(BadPoints.compressedOffCurve(G2), 0, offCurve, 48, 96);
        assertThatThrownBy(() -> Proof.fromBytes(offCurve)).hasMessage("B of the proof: the point is not on the curve");
        assertThatThrownBy(() -> Proof.fromBytes(new Proof(G1.identity(), proof.b(), proof.c()).toBytes()))
                .hasMessage("A of the proof: the point is the identity");
        assertThatThrownBy(() -> Proof.fromBytes(new byte[191])).hasMessageContaining("not 191");
    }

    @Test
    void aKeySurvivesItsBytesButNotTheirLoss() {
        byte[] bytes = KEY.toBytes();
        assertThat(VerifyingKey.fromBytes(bytes)).isEqualTo(KEY);
        for (int length : new int[] {0, 500, VerifyingKey.HEADER_BYTES, bytes.length - 1, bytes.length + 1}) {
            assertThatThrownBy(() -> VerifyingKey.fromBytes(Arrays.copyOf(bytes, length)))
                    .hasMessageContaining("not a whole verifying key");
        }
    }

    @Test
    void aKeyWithABadPointIsRefused() {
        for (Point bad : List.of(G1.identity(), BadPoints.offCurve(G1), BadPoints.outsideSubgroup(G1))) {
            byte[] bytes = new VerifyingKey(
                            KEY.alphaG1(),
                            KEY.betaG1(),
                            KEY.betaG2(),
                            KEY.gammaG2(),
                            KEY.deltaG1(),
                            KEY.deltaG2(),
                            List.of(G1.generator(), bad))
                    .toBytes();
            assertThatThrownBy(() -> VerifyingKey.fromBytes(bytes))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageStartingWith("section ic: point 1 is");
        }
    }

    private boolean accepts(byte[] bytes) {
        try {
            return verifier.verify(Proof.fromBytes(bytes), INPUTS);
        } catch (InvalidInputException e) {
            return false;
        }
    }

    /** Any a and b will do, if (h + l) delta = (alpha + a)(beta + b) - alpha beta - gamma (sum of input_i ic_i). */
    private static QuerySums sums() {
        Fr a = Fr.hash("a");
        Fr b = Fr.hash("b");
        Fr h = Fr.hash("h");
        Fr inputSum =
                IC.get(0).plus(IC.get(1).times(INPUTS.get(0))).plus(IC.get(2).times(INPUTS.get(1)));
        Fr rest = a.times(b)
                .plus(a.times(SECRETS.beta()))
                .plus(b.times(SECRETS.alpha()))
                .minus(inputSum.times(SECRETS.gamma()));
        return new QuerySums(g1(h), g1(rest.times(SECRETS.delta().inverse()).minus(h)), g1(a), g1(b), g2(b));
    }

    private static List<Point> badPoints(Group group) {
        return List.of(
                group.identity(), group.generator(), BadPoints.offCurve(group), BadPoints.outsideSubgroup(group));
    }

    private static Point g1(Fr exponent) {
        return G1.generator().times(exponent);
    }

    private static Point g2(Fr exponent) {
        return G2.generator().times(exponent);
    }
}
