package io.sealgrid.client.messages;

import com.google.protobuf.UnsafeByteOperations;
import io.sealgrid.client.internal.wire.Grid;
import java.util.List;
import java.util.UUID;

/** Between a {@link Request} and its Protobuf form. */
final class RequestCodec {
    private RequestCodec() {}

    static Grid.Request toWire(Request request) {
        Grid.Request.Builder out = Grid.Request.newBuilder();
        switch (request) {
            case Request.Describe _ -> out.setDescribe(Grid.Describe.getDefaultInstance());
            case Request.Prove prove ->
                out.setProve(Grid.Prove.newBuilder()
                        .setDevice(prove.device())
                        .setCircuit(prove.circuit())
                        .setJob(Wire.bounded(prove.job()))
                        .setPartition(prove.partition())
                        .setReuse(prove.reuse())
                        .setSeniorityMillis(prove.seniorityMillis())
                        .setSubmitter(prove.submitter())
                        .setAssignment(UnsafeByteOperations.unsafeWrap(prove.assignment())));
            case Request.Bid bid ->
                out.setBid(Grid.Bid.newBuilder()
                        .setDevice(bid.device())
                        .setCircuit(bid.circuit())
                        .setSeniorityMillis(bid.seniorityMillis()));
            case Request.Load load -> out.setLoad(Grid.Srs.newBuilder().setCircuit(load.circuit()));
            case Request.Evict evict -> out.setEvict(Grid.Srs.newBuilder().setCircuit(evict.circuit()));
            case Request.Control control ->
                out.setControl(Grid.Control.newBuilder()
                        .setAction(control.action().name())
                        .addAllDevices(control.devices()));
            case Request.Lend lend ->
                out.setLend(Grid.Lend.newBuilder().setProcess(lend.process()).addAllDevices(lend.devices()));
            case Request.Ask ask ->
                out.setAsk(Grid.Ask.newBuilder()
                        .setMemberHigh(ask.member().getMostSignificantBits())
                        .setMemberLow(ask.member().getLeastSignificantBits())
                        .setQuestion(UnsafeByteOperations.unsafeWrap(ask.question())));
            case Request.Rejoin rejoin -> out.setRejoin(Grid.Rejoin.newBuilder().addAllAddresses(rejoin.addresses()));
        }
        return out.build();
    }

    /** Throws {@link IllegalArgumentException} for a request that a later release has added. */
    static Request fromWire(Grid.Request in) {
        return switch (in.getKindCase()) {
            case DESCRIBE -> new Request.Describe();
            case PROVE -> prove(in.getProve());
            case BID ->
                new Request.Bid(
                        in.getBid().getDevice(),
                        in.getBid().getCircuit(),
                        in.getBid().getSeniorityMillis());
            case LOAD -> new Request.Load(in.getLoad().getCircuit());
            case EVICT -> new Request.Evict(in.getEvict().getCircuit());
            case CONTROL ->
                new Request.Control(
                        Wire.value(Request.Action.class, in.getControl().getAction())
                                .orElseThrow(RequestCodec::unknown),
                        List.copyOf(in.getControl().getDevicesList()));
            case LEND ->
                new Request.Lend(
                        in.getLend().getProcess(), List.copyOf(in.getLend().getDevicesList()));
            case REJOIN -> new Request.Rejoin(List.copyOf(in.getRejoin().getAddressesList()));
            case ASK ->
                new Request.Ask(
                        new UUID(in.getAsk().getMemberHigh(), in.getAsk().getMemberLow()),
                        in.getAsk().getQuestion().toByteArray());
            case KIND_NOT_SET -> throw unknown();
        };
    }

    private static Request prove(Grid.Prove in) {
        return new Request.Prove(
                in.getDevice(),
                in.getCircuit(),
                in.getJob(),
                in.getPartition(),
                in.getReuse(),
                in.getSeniorityMillis(),
                in.getAssignment().toByteArray(),
                in.getSubmitter());
    }

    private static IllegalArgumentException unknown() {
        return new IllegalArgumentException("it is of a later release");
    }
}
