package io.sealgrid.proofs.r1cs;

/** Where a {@link Frame} holds the value of a template's variable. */
sealed interface Storage {
    record InRegister(Register.Source source) implements Storage {}

    record InField(int index) implements Storage {}
}
