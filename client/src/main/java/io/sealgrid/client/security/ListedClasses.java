package io.sealgrid.client.security;

import java.util.Properties;
import org.apache.ignite.IgniteCheckedException;
import org.apache.ignite.IgniteSystemProperties;
import org.apache.ignite.lang.IgnitePredicate;
import org.apache.ignite.marshaller.MarshallerUtils;

/**
 * Limits the classes that a message can name to those of {@code classes.txt} and Ignite's built-in lists.
 *
 * <p>Ignite's own whitelist is not enough. In 2.18 it is skipped for a class that a binary object spells out by name
 * ({@code BinaryUtils.resolveClass}), and for one that is already in Ignite's class cache, where the name of a task puts
 * it ({@code CommonUtils.forName}). Those paths use the configured class loader, so this one applies the list too. The
 * whitelist still guards the marshaller's fallback to the application's loader.
 */
final class ListedClasses extends ClassLoader {
    private static final String LIST = "io/sealgrid/client/security/classes.txt";

    static {
        registerAsParallelCapable();
    }

    /** One for all members in this JVM, since Ignite's class cache keeps each loader for ever. */
    private static final ListedClasses LOADER = new ListedClasses();

    private final IgnitePredicate<String> listed;

    private ListedClasses() {
        super("sealgrid-listed", ListedClasses.class.getClassLoader());
        Properties properties = System.getProperties();
        properties.putIfAbsent(IgniteSystemProperties.IGNITE_MARSHALLER_WHITELIST, LIST);
        // Ignite would make the list the whole JVM's filter, and so break the application's own serialization.
        properties.putIfAbsent(IgniteSystemProperties.IGNITE_ENABLE_OBJECT_INPUT_FILTER_AUTOCONFIGURATION, "false");
        try {
            listed = MarshallerUtils.classNameFilter(getParent());
        } catch (IgniteCheckedException unreadable) {
            throw new IllegalStateException("cannot read the list of classes: " + unreadable.getMessage(), unreadable);
        }
    }

    static ClassLoader loader() {
        return LOADER;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.isEmpty() || !listed.apply(name)) {
            throw new ClassNotFoundException(name + " is not on sealgrid's list of classes");
        }
        return getParent().loadClass(name);
    }
}
