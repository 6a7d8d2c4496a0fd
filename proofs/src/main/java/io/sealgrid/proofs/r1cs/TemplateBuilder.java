package io.sealgrid.proofs.r1cs;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.field.Fr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Records a {@link Gadget}. Each new variable comes with the way to compute it, so rows and witness cannot drift apart.
 */
public final class TemplateBuilder {
    private final List<Storage> storage = new ArrayList<>();
    private final List<WitnessProgram.Step> steps = new ArrayList<>();
    private final Map<Fr, Integer> coefficientIds = new LinkedHashMap<>();
    private final Sides constraints = new Sides();
    private final List<WitnessProgram.Step> bitSteps = new ArrayList<>();
    private final List<Formulas.Step> formulaSteps = new ArrayList<>();
    private final Sides formulaSums = new Sides();
    private final int imports;
    private int registers;
    private int fields;
    private int advice;
    private int rows;
    private boolean bitsReadFields;

    /** The first {@code fieldImports} variables are field elements, the next {@code bitImports} are bits. */
    TemplateBuilder(int fieldImports, int bitImports) {
        imports = fieldImports + bitImports;
        while (fields < fieldImports) {
            storage.add(new Storage.InField(fields++));
        }
        for (int i = 0; i < bitImports; i++) {
            storage.add(new Storage.InRegister(new Register(i / Long.SIZE).bit(i % Long.SIZE)));
        }
        registers = Math.ceilDiv(bitImports, Long.SIZE);
    }

    /** Adds the row {@code a * b = c}, which the gadget's own values always satisfy. */
    public void enforce(Sum a, Sum b, Sum c) {
        constraints.add(a, b, c);
        rows++;
    }

    /** Adds the row {@code left * 1 = right}, which bad input can break, so the witness program checks it. */
    public void requireEqual(Sum left, Sum right) {
        SumEvaluator leftValue = evaluator(left);
        SumEvaluator rightValue = evaluator(right);
        int row = rows;
        steps.add(frame -> {
            if (!leftValue.evaluate(frame).equals(rightValue.evaluate(frame))) {
                throw new WitnessProgram.BrokenRow(row);
            }
        });
        formula(new Formulas.RequireZero(), right, Sum.of(Fr.of(-1)), left);
        enforce(left, Sum.of(Num.ONE), right);
    }

    /** A new variable {@code v}, with the row {@code sum * 1 = v}. */
    public Num define(Sum sum) {
        return define(sum, sum);
    }

    /** The same, computed from a shorter sum that the rows so far make equal. */
    public Num define(Sum sum, Sum shortcut) {
        Num result = newNum(evaluator(shortcut)::evaluate);
        formula(new Formulas.Keep(), new Sum(), new Sum(), shortcut);
        enforce(sum, Sum.of(Num.ONE), Sum.of(result));
        return result;
    }

    /** A new variable {@code v}, with the row {@code a * b = v - offset}. */
    public Num product(Sum a, Sum b, Fr offset) {
        SumEvaluator left = evaluator(a);
        SumEvaluator right = evaluator(b);
        Num result = newNum(
                frame -> left.evaluate(frame).times(right.evaluate(frame)).plus(offset));
        formula(new Formulas.Keep(), a, b, Sum.of(offset));
        enforce(a, b, Sum.of(result).plus(offset.negate()));
        return result;
    }

    /** A new variable {@code v = condition ? yes : no}, with the row {@code (no - yes) * condition = no - v}. */
    public Num pick(Bit condition, Num yes, Num no) {
        Register.Source source = source(condition);
        int yesField = field(yes);
        int noField = field(no);
        Num result = newNum(frame -> frame.fields[frame.get(source) ? yesField : noField]);
        formula(new Formulas.Keep(), Sum.of(yes).minus(no), Sum.of(condition), Sum.of(no));
        enforce(Sum.of(no).minus(yes), Sum.of(condition), Sum.of(no).minus(result));
        return result;
    }

    /** A new variable with the value of another, and no row. */
    public Num copy(Num num) {
        int field = field(num);
        formula(new Formulas.Keep(), new Sum(), new Sum(), Sum.of(num));
        return newNum(frame -> frame.fields[field]);
    }

    /** A new variable that takes the next value of the advice, with no row. */
    public Num adviceNum() {
        int position = advice++;
        formula(new Formulas.KeepAdvice(position), new Sum(), new Sum(), new Sum());
        return newNum(frame -> frame.advice.get(position));
    }

    /** The low 64 bits of the next value of the advice. */
    public Register adviceWord() {
        int position = advice++;
        return compute(frame -> frame.advice.get(position).plain().m0());
    }

    /** A new bit variable, with no row. */
    public Bit newBit(Register.Source value) {
        storage.add(new Storage.InRegister(value));
        return new Bit(storage.size() - 1, false);
    }

    public Register compute(ToLongFunction<Frame> value) {
        int index = registers++;
        steps.add(frame -> frame.words[index] = value.applyAsLong(frame));
        bitSteps.add(steps.getLast());
        return new Register(index);
    }

    /** The plain value of a variable in four words, least significant first. */
    public List<Register> words(Num num) {
        int field = field(num);
        int first = registers;
        registers += 4;
        bitsReadFields = true;
        steps.add(frame -> {
            Fr plain = frame.fields[field].plain();
            frame.words[first] = plain.m0();
            frame.words[first + 1] = plain.m1();
            frame.words[first + 2] = plain.m2();
            frame.words[first + 3] = plain.m3();
        });
        return IntStream.range(first, registers).mapToObj(Register::new).toList();
    }

    /** The values of up to 64 bits in one word, least significant first. */
    public Register gather(List<Bit> bits) {
        checkArgument(bits.size() <= Long.SIZE, "%s bits do not fit a register", bits.size());
        NavigableMap<Integer, Register.Source> sources = new TreeMap<>();
        long ones = 0;
        for (int i = 0; i < bits.size(); i++) {
            if (bits.get(i).isTrue()) {
                ones |= 1L << i;
            } else if (!bits.get(i).isConstant()) {
                sources.put(i, source(bits.get(i)));
            }
        }
        BitRun[] runs = BitRun.cover(sources);
        long constant = ones;
        return compute(frame -> {
            long word = constant;
            for (BitRun run : runs) {
                word |= run.extract(frame.words);
            }
            return word;
        });
    }

    Template build(String gadget) {
        NavigableMap<Integer, Register.Source> ownBits = new TreeMap<>();
        int[] fieldIndexes = new int[storage.size()];
        for (int variable = 0; variable < storage.size(); variable++) {
            switch (storage.get(variable)) {
                case Storage.InField(int index) -> fieldIndexes[variable] = index;
                case Storage.InRegister(Register.Source source) -> {
                    fieldIndexes[variable] = Template.NOT_A_FIELD;
                    if (variable >= imports) {
                        ownBits.put(variable - imports, source);
                    }
                }
            }
        }
        return new Template(
                gadget,
                imports,
                fieldIndexes,
                constraints.build(),
                bitsReadFields
                        ? Optional.empty()
                        : Optional.of(new Formulas(List.copyOf(formulaSteps), formulaSums.build())),
                List.copyOf(coefficientIds.keySet()),
                new WitnessProgram(steps, bitSteps, BitRun.cover(ownBits), registers, fields, advice));
    }

    private Num newNum(Function<Frame, Fr> value) {
        int index = fields++;
        steps.add(frame -> frame.fields[index] = value.apply(frame));
        storage.add(new Storage.InField(index));
        return new Num(storage.size() - 1);
    }

    private void formula(Formulas.Step step, Sum a, Sum b, Sum c) {
        formulaSteps.add(step);
        formulaSums.add(a, b, c);
    }

    private SumEvaluator evaluator(Sum sum) {
        return new SumEvaluator(sum, storage);
    }

    private int field(Num num) {
        return ((Storage.InField) storage.get(num.variable())).index();
    }

    private Register.Source source(Bit bit) {
        checkArgument(!bit.isConstant(), "a constant has no register");
        Register.Source source = ((Storage.InRegister) storage.get(bit.variable())).source();
        return bit.negated() ? source.not() : source;
    }

    /** Three matrices that grow a row at a time. */
    private final class Sides {
        private final Matrix.Builder[] matrices = {new Matrix.Builder(), new Matrix.Builder(), new Matrix.Builder()};

        void add(Sum a, Sum b, Sum c) {
            Sum[] sums = {a, b, c};
            for (int side = 0; side < sums.length; side++) {
                Matrix.Builder matrix = matrices[side];
                sums[side]
                        .terms()
                        .forEach((variable, coefficient) -> matrix.add(
                                variable, coefficientIds.computeIfAbsent(coefficient, _ -> coefficientIds.size())));
                matrix.endRow();
            }
        }

        Map<Side, Matrix> build() {
            return Map.of(Side.A, matrices[0].build(), Side.B, matrices[1].build(), Side.C, matrices[2].build());
        }
    }
}
