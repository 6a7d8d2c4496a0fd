package io.sealgrid.node.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Member;
import io.sealgrid.node.testing.TestFarm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.ignite.IgniteCheckedException;
import org.apache.ignite.IgniteException;
import org.apache.ignite.internal.GridKernalContext;
import org.apache.ignite.internal.IgniteEx;
import org.apache.ignite.internal.util.IgniteUtils;
import org.apache.ignite.lang.IgniteRunnable;
import org.apache.ignite.marshaller.Marshaller;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The classes here are harmless and on the node's class path, but not on the list. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ListedClassesTest {
    private static final AtomicBoolean RAN = new AtomicBoolean();

    private static Member node;
    private static Member client;

    static final class UnlistedJob implements IgniteRunnable {
        private static final long serialVersionUID = 1L;

        @Override
        public void run() {
            RAN.set(true);
        }
    }

    static final class UnlistedValue implements Serializable {
        private static final long serialVersionUID = 1L;
    }

    @BeforeAll
    static void start() {
        HostAndPort address = TestFarm.freeAddress();
        ClusterSettings settings = new ClusterSettings(Optional.empty(), List.of(address));
        node = Member.node(settings, Optional.of(address));
        client = Member.client(settings);
    }

    @AfterAll
    static void stop() {
        client.close();
        node.close();
    }

    @Test
    void aNodeRunsNoJobOfAnUnlistedClass() {
        assertThatThrownBy(() -> client.ignite().compute().run(new UnlistedJob()))
                .isInstanceOf(IgniteException.class)
                .hasStackTraceContaining(UnlistedJob.class.getName() + " is disallowed");

        assertThat(RAN).isFalse();
    }

    @Test
    void neitherMarshallerOfANodeReadsAnUnlistedValue() throws IgniteCheckedException {
        GridKernalContext sender = ((IgniteEx) client.ignite()).context();
        GridKernalContext receiver = ((IgniteEx) node.ignite()).context();

        assertReadsOnlyListed(sender.marshaller(), receiver.marshaller());
        assertReadsOnlyListed(
                sender.marshallerContext().jdkMarshaller(),
                receiver.marshallerContext().jdkMarshaller());
    }

    /** This is how Ignite loads a task's class, and one that a binary object spells out. */
    @Test
    void theListHoldsWhereIgniteSkipsItsWhitelist() throws ClassNotFoundException {
        ClassLoader loader = IgniteUtils.resolveClassLoader(node.ignite().configuration());

        assertThat(IgniteUtils.forName(UUID.class.getName(), loader)).isEqualTo(UUID.class);
        assertThatThrownBy(() -> IgniteUtils.forName(UnlistedValue.class.getName(), loader))
                .hasMessageEndingWith("is not on sealgrid's list of classes");
    }

    @Test
    void theApplicationsOwnSerializationIsLeftAlone() throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new UnlistedValue());
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            assertThat(in.readObject()).isInstanceOf(UnlistedValue.class);
        }
    }

    private static void assertReadsOnlyListed(Marshaller sender, Marshaller receiver) throws IgniteCheckedException {
        ClassLoader loader = IgniteUtils.resolveClassLoader(node.ignite().configuration());
        List<UUID> listed = List.of(UUID.randomUUID());
        byte[] unlisted = sender.marshal(List.of(new UnlistedValue()));

        assertThat(receiver.<Object>unmarshal(sender.marshal(listed), loader)).isEqualTo(listed);
        assertThatThrownBy(() -> receiver.unmarshal(unlisted, loader))
                .hasStackTraceContaining(UnlistedValue.class.getName() + " is disallowed");
    }
}
