package io.sealgrid.proofs.r1cs;

/** A 64-bit scratch word of a witness program. Working on words computes many bit variables in one step. */
public record Register(int index) {
    public Source bit(int position) {
        return new Source(index, position, false);
    }

    /** Where a witness program finds the value of a bit. */
    public record Source(int register, int position, boolean flipped) {
        public Source not() {
            return new Source(register, position, !flipped);
        }
    }
}
