package io.sealgrid.node.release;

import static java.util.stream.Collectors.joining;

import com.google.common.reflect.ClassPath;
import com.google.common.reflect.TypeToken;
import com.google.protobuf.MessageOrBuilder;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The public classes as lines, such that a change which breaks a compiled program takes a line away. */
final class JavaSurface {
    static final String ABSTRACT = " leaves abstract ";
    static final String EXTENSIBLE = " can be extended";

    private static final String ROOT = "io.sealgrid.";

    private JavaSurface() {}

    /** The product's public types outside {@code internal}, from folders and jars alike. */
    static List<Class<?>> types() throws IOException {
        return ClassPath.from(ClassLoader.getSystemClassLoader()).getAllClasses().stream()
                .filter(type ->
                        type.getName().startsWith(ROOT) && !type.getName().contains(".internal."))
                .filter(type -> !type.url().getPath().matches(".*(/test-classes/|-tests\\.jar!/).*"))
                .<Class<?>>map(ClassPath.ClassInfo::load)
                .filter(JavaSurface::isVisible)
                .toList();
    }

    static String name(Type type) {
        return type.getTypeName().replace(ROOT, "").replaceAll("java\\.(lang|util)\\.(?=[A-Z])", "");
    }

    static Stream<String> lines(Class<?> type) {
        String kind = type.isInterface() ? " is an interface" : " is a class";
        // Protobuf's thousands of accessors follow from the fields, which have a listing of their own.
        Stream<String> facts = MessageOrBuilder.class.isAssignableFrom(type)
                ? Stream.of(kind)
                : Stream.of(Stream.of(kind), supertypes(type), members(type), extension(type))
                        .flatMap(Function.identity());
        return facts.map(fact -> name(type) + fact);
    }

    private static Stream<String> supertypes(Class<?> type) {
        return ancestry(type)
                .filter(above -> above != type && above != Object.class && isVisible(above))
                .map(above -> " is a kind of " + name(above));
    }

    /** An inherited member counts as the type's own, so it may move up. */
    private static Stream<String> members(Class<?> type) {
        Stream<Member> inheritable = ancestry(type)
                .filter(above -> above.getName().startsWith(ROOT))
                .flatMap(above -> Stream.<Member>concat(
                                Arrays.stream(above.getDeclaredMethods()), Arrays.stream(above.getDeclaredFields()))
                        .filter(member -> above == type || !above.isInterface() || !isStatic(member)));
        return Stream.concat(Arrays.stream(type.getDeclaredConstructors()), inheritable)
                .filter(member -> isOpen(member.getModifiers()) && !member.isSynthetic() && !isObjects(member))
                .map(member -> " has " + signature(member));
    }

    private static Stream<String> extension(Class<?> type) {
        boolean constructible = type.isInterface()
                || Arrays.stream(type.getDeclaredConstructors()).anyMatch(made -> isOpen(made.getModifiers()));
        if (!constructible || type.isSealed() || Modifier.isFinal(type.getModifiers())) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(EXTENSIBLE),
                Arrays.stream(type.getMethods())
                        .filter(method -> Modifier.isAbstract(method.getModifiers()))
                        .map(method -> ABSTRACT + method.getName() + parameters(method)));
    }

    private static String signature(Member member) {
        String modifiers =
                (Modifier.isProtected(member.getModifiers()) ? "protected " : "") + (isStatic(member) ? "static " : "");
        return modifiers
                + switch (member) {
                    case Field field -> name(field.getGenericType()) + " " + field.getName();
                    case Method method ->
                        name(method.getGenericReturnType()) + " " + method.getName() + parameters(method);
                    default -> "new" + parameters((Constructor<?>) member);
                };
    }

    private static String parameters(Executable code) {
        return Arrays.stream(code.getGenericParameterTypes())
                .map(JavaSurface::name)
                .collect(joining(", ", "(", ")"));
    }

    private static Stream<Class<?>> ancestry(Class<?> type) {
        return TypeToken.of(type).getTypes().rawTypes().stream().map(above -> above);
    }

    /** Every class has these, whether it declares them or not. */
    private static boolean isObjects(Member member) {
        return member instanceof Method method
                && List.of("equals(Object)", "hashCode()", "toString()")
                        .contains(method.getName() + parameters(method));
    }

    private static boolean isVisible(Class<?> type) {
        Class<?> outer = type.getDeclaringClass();
        return isOpen(type.getModifiers()) && (outer == null || isVisible(outer));
    }

    private static boolean isOpen(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static boolean isStatic(Member member) {
        return Modifier.isStatic(member.getModifiers());
    }
}
