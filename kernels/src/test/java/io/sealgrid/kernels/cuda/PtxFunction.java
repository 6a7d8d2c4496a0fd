package io.sealgrid.kernels.cuda;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A kernel or a device function, in PTX as nvcc writes it. */
record PtxFunction(String name, List<Statement> body) {
    private static final Pattern COMMENT = Pattern.compile("//.*");
    private static final Pattern DECLARATION = Pattern.compile("\\.(?:entry|func)\\s+(?:\\([^)]*\\)\\s*)?([\\w$]+)");
    private static final Pattern DEFINITION = Pattern.compile(DECLARATION.pattern() + "[^{;]*\\{");
    private static final Pattern REGISTER = Pattern.compile("%(?:p|rs|r|rd|f|fd)\\d+");

    /** A label, or else a guard, an operation, its first operand, which may be a vector, and the others. */
    private static final Pattern STATEMENT =
            Pattern.compile("([\\w$]+):\\s|(@\\S+\\s+)?([\\w.:]+)\\s*(\\{[^}]*}|[^,;]*)([^;]*);");

    /** These only read their first operand, as do all in which it is an address. */
    private static final Set<String> WITHOUT_RESULT = Set.of("bar", "barrier", "nanosleep");

    private static final Set<String> JUMPS = Set.of("bra", "ret", "exit", "trap");

    sealed interface Statement {}

    private record Label(String name) implements Statement {}

    private record Instruction(String operation, String guard, String first, String others) implements Statement {
        /** Turns the registers that are needed after this instruction into those that are needed before it. */
        void stepBack(Set<String> needed, Map<String, Set<String>> neededAtLabel) {
            boolean always = guard.isEmpty();
            if (JUMPS.contains(operation)) {
                if (always) {
                    needed.clear();
                }
                needed.addAll(neededAtLabel.getOrDefault(first, Set.of()));
            } else if (first.startsWith("[") || WITHOUT_RESULT.contains(operation)) {
                needed.addAll(registers(first));
            } else if (always) {
                registers(first).forEach(needed::remove);
            }
            needed.addAll(registers(guard + others));
        }
    }

    /** The names of all functions, whether or not {@link #parse} finds their bodies. */
    static List<String> declaredIn(String ptx) {
        return DECLARATION
                .matcher(ptx)
                .results()
                .map(declaration -> declaration.group(1))
                .distinct()
                .toList();
    }

    static List<PtxFunction> parse(String ptx) {
        String code = COMMENT.matcher(ptx).replaceAll("");
        return DEFINITION
                .matcher(code)
                .results()
                .map(head -> new PtxFunction(
                        head.group(1),
                        STATEMENT
                                .matcher(untilClosingBrace(code, head.end()))
                                .results()
                                .map(PtxFunction::statement)
                                .toList()))
                .toList();
    }

    /** The registers that some path reads before it sets them: a liveness analysis finds them live at the entry. */
    Set<String> unsetRegisters() {
        Map<String, Set<String>> neededAtLabel = new HashMap<>();
        Set<String> needed = new HashSet<>();
        // A jump backwards sees what its label needs only in the next pass.
        boolean changed = true;
        while (changed) {
            changed = false;
            needed.clear();
            for (Statement statement : body.reversed()) {
                switch (statement) {
                    case Instruction instruction -> instruction.stepBack(needed, neededAtLabel);
                    case Label label ->
                        changed |= neededAtLabel
                                .computeIfAbsent(label.name(), _ -> new HashSet<>())
                                .addAll(needed);
                }
            }
        }
        return needed;
    }

    private static Statement statement(MatchResult parts) {
        if (parts.group(1) != null) {
            return new Label(parts.group(1));
        }
        String operation = parts.group(3).replaceFirst("\\..*", "");
        checkArgument(!operation.equals("brx"), "jump tables are not followed: %s", parts.group());
        String guard = parts.group(2) == null ? "" : parts.group(2);
        return new Instruction(operation, guard, parts.group(4).strip(), parts.group(5));
    }

    private static String untilClosingBrace(String code, int start) {
        int end = start;
        for (int depth = 1; depth > 0; end++) {
            depth += switch (code.charAt(end)) {
                case '{' -> 1;
                case '}' -> -1;
                default -> 0;
            };
        }
        return code.substring(start, end);
    }

    private static List<String> registers(String operands) {
        return REGISTER.matcher(operands).results().map(MatchResult::group).toList();
    }
}
