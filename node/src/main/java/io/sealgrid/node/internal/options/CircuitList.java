package io.sealgrid.node.internal.options;

import com.google.common.base.Splitter;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Adds one argument to a list of circuits. A converter could not, since a size alone stands for four. */
public final class CircuitList implements IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> arguments, ArgSpec list, CommandSpec command) {
        String names = arguments.isEmpty() ? "" : arguments.pop();
        List<CircuitId> circuits = new ArrayList<>(list.<List<CircuitId>>getValue());
        try {
            Splitter.on(',')
                    .split(names.replaceFirst(",+$", ""))
                    .forEach(name -> circuits.addAll(CircuitId.parseAll(name)));
        } catch (InvalidInputException unknown) {
            throw new ParameterException(command.commandLine(), unknown.getMessage(), list, names);
        }
        list.setValue(circuits);
    }
}
