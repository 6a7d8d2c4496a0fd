package io.sealgrid.kernels.internal.driver;

import com.google.common.base.CaseFormat;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A {@link Kernel} as the driver takes it. Of each argument, a 32-bit parameter reads the low half. */
record KernelCall(String name, List<Long> arguments) {
    private static final ClassValue<List<Method>> ACCESSORS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
            List<Method> accessors = Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getAccessor)
                    .toList();
            accessors.forEach(accessor -> accessor.setAccessible(true));
            return accessors;
        }
    };

    static KernelCall of(Kernel kernel) {
        StringBuilder name = new StringBuilder(CaseFormat.UPPER_CAMEL.to(
                CaseFormat.LOWER_UNDERSCORE, kernel.getClass().getSimpleName()));
        List<Long> arguments = new ArrayList<>();
        add(kernel, name, arguments);
        return new KernelCall(name.toString(), arguments);
    }

    private static void add(Object value, StringBuilder name, List<Long> arguments) {
        switch (value) {
            case DeviceBuffer buffer -> arguments.add(buffer.address());
            case Boolean flag -> arguments.add(flag ? 1L : 0L);
            case Number number -> arguments.add(number.longValue());
            case Enum<?> variant -> name.append('_').append(variant.name().toLowerCase(Locale.ROOT));
            default -> ACCESSORS.get(value.getClass()).forEach(accessor -> add(read(accessor, value), name, arguments));
        }
    }

    private static Object read(Method accessor, Object value) {
        try {
            return accessor.invoke(value);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
