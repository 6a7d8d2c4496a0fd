package io.sealgrid.proofs.sector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.sealgrid.proofs.InvalidInputException;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MinerIdTest {
    @ParameterizedTest
    @ValueSource(strings = {"1000", "f01000", "t01000", "F01000", " f01000\r\n"})
    void readsNumbersAndIdAddresses(String text) {
        assertThat(MinerId.parse(text)).isEqualTo(new MinerId(1000));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "f0", "f1000", "-1", "+1", "1e3", "f2abc", "9223372036854775808", "99999999999999999999"})
    void refusesAnythingElse(String text) {
        assertThatExceptionOfType(InvalidInputException.class)
                .isThrownBy(() -> MinerId.parse(text))
                .withMessageContaining("miner id");
    }

    @Test
    void keepsControlCharactersOutOfItsMessage() {
        assertThatExceptionOfType(InvalidInputException.class)
                .isThrownBy(() -> MinerId.parse("a\nb\033[2J" + "c".repeat(1000)))
                .withMessageMatching("\"a\\?b\\?\\[2Jc{73}\\.\\.\\.\" is not a miner id.*");
    }

    @Test
    void theProverIdIsTheNumberInLeb128() {
        assertThat(HexFormat.of().formatHex(new MinerId(1000).proverId())).isEqualTo("e807" + "00".repeat(30));
    }

    @Property
    void survivesItsTextAndItsProverId(@ForAll @LongRange(min = 0, max = Long.MAX_VALUE) long number) {
        MinerId miner = new MinerId(number);
        assertThat(MinerId.parse(miner.toString())).isEqualTo(miner);
        assertThat(MinerId.fromProverId(miner.proverId())).isEqualTo(miner);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8, 9, 31})
    void refusesAProverIdWithBytesAfterItsNumber(int at) {
        byte[] id = new MinerId(1000).proverId();
        id[at] = 1;
        assertThatExceptionOfType(InvalidInputException.class).isThrownBy(() -> MinerId.fromProverId(id));
    }
}
