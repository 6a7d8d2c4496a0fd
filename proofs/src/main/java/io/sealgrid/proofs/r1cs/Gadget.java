package io.sealgrid.proofs.r1cs;

/**
 * A piece of a circuit, described once for both its rows and its witness.
 *
 * <p>Equal gadgets share a {@link Template} wherever their arguments have the same constants, negations and repeats, so
 * implement this with a record or an enum. Its {@code toString} names it in error messages.
 */
public interface Gadget {
    Wires define(TemplateBuilder template, Wires arguments);
}
