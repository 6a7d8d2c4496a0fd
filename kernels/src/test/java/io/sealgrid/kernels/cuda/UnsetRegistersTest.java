package io.sealgrid.kernels.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sealgrid.kernels.internal.driver.Fatbin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * nvcc 12.9 can drop the zeros of a partly initialised aggregate in one arm of a conditional. The emulator is compiled
 * by g++ and cannot show that, so this reads nvcc's own output.
 */
class UnsetRegistersTest {
    @Test
    void noCompiledFunctionReadsARegisterThatSomePathLeavesUnset() throws IOException {
        assumeTrue(Fatbin.isBuilt(), "the kernels' PTX needs nvcc");
        String ptx = Files.readString(Path.of("target/kernels.ptx"));
        List<PtxFunction> functions = PtxFunction.parse(ptx);

        assertThat(functions)
                .hasSizeGreaterThan(30)
                .allMatch(function -> !function.body().isEmpty())
                .extracting(PtxFunction::name)
                .containsExactlyInAnyOrderElementsOf(PtxFunction.declaredIn(ptx));
        assertThat(unsetRegisters(functions)).isEmpty();
    }

    @Test
    void findsRegistersThatABranchOrAGuardSkipsButNotThoseOfASoundLoop() {
        List<PtxFunction> functions = PtxFunction.parse("""
                .visible .entry skipping(.param .u64 out) {
                    ld.param.u64 %rd1, [out];
                    setp.eq.u64 %p1, %rd1, 0;
                    @%p1 bra $L_bit;
                    ld.global.v2.u32 {%r1, %r2}, [%rd1];
                    bra.uni $L_store;
                $L_bit:
                    mov.u32 %r1, 1;
                $L_store:
                    { @%p1 mov.u32 %r3, 0; }
                    st.global.v4.u32 [%rd2], {%r1, %r2, %r3, %r1};
                    ret;
                }
                .func jumping_back() {
                    bra.uni $L_later;
                $L_earlier:
                    add.u32 %r2, %r1, 1;
                    ret;
                $L_later:
                    @%p1 bra $L_earlier;
                    ret;
                }
                .func (.param .b32 result) looping() {
                    mov.u32 %r1, 0;
                    bra.uni $L_test;
                $L_next:
                    add.u32 %r1, %r1, %r2; // %r9
                $L_test:
                    shfl.sync.idx.b32 %r2|%p1, %r1, 0, 31, -1;
                    @!%p1 bra $L_next;
                    st.param.b32 [result], %r2;
                    ret;
                }
                """);

        assertThat(functions).extracting(PtxFunction::name).containsExactly("skipping", "jumping_back", "looping");
        assertThat(unsetRegisters(functions))
                .isEqualTo(Map.of("skipping", Set.of("%r2", "%r3", "%rd2"), "jumping_back", Set.of("%r1", "%p1")));
    }

    private static Map<String, Set<String>> unsetRegisters(List<PtxFunction> functions) {
        Map<String, Set<String>> unset = new TreeMap<>();
        functions.forEach(function -> unset.put(function.name(), function.unsetRegisters()));
        unset.values().removeIf(Set::isEmpty);
        return unset;
    }
}
