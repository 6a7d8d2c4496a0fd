package io.sealgrid.client.messages;

import com.google.protobuf.ByteString;
import io.sealgrid.client.internal.wire.Grid;
import java.util.List;

/** Between a {@link Reply} and its Protobuf form. What a later release has added is read as something that gets no work. */
final class ReplyCodec {
    private ReplyCodec() {}

    static Grid.Reply toWire(Reply reply) {
        Grid.Reply.Builder out = Grid.Reply.newBuilder();
        switch (reply) {
            case Advert advert ->
                out.setAdvert(Grid.Advert.newBuilder()
                        .addAllDevices(Wire.map(advert.devices(), ReplyCodec::writeDevice))
                        .addAllOpenCalls(advert.openCalls()));
            case Reply.Proved proved ->
                out.setProved(Grid.Proved.newBuilder()
                        .setProof(ByteString.copyFrom(proved.proof()))
                        .setReused(proved.reused())
                        .setUploadedBytes(proved.uploadedBytes())
                        .addAllSpans(Wire.map(proved.spans(), ReplyCodec::writeSpan)));
            case Reply.Granted granted ->
                out.setGranted(Grid.Granted.newBuilder().setSpare(granted.spare()));
            case Reply.Done _ -> out.setDone(Grid.Done.getDefaultInstance());
            case Reply.Moved moved -> out.setMoved(Grid.Moved.newBuilder().setBytes(moved.bytes()));
            case Reply.Answer answer -> out.setAnswer(ByteString.copyFrom(answer.answer()));
            case Reply.Refused refused ->
                out.setRefused(Grid.Refused.newBuilder()
                        .setCause(refused.cause().name())
                        .setReason(Wire.bounded(refused.reason()))
                        .setPlace(refused.place()));
        }
        return out.build();
    }

    static Reply fromWire(Grid.Reply in) {
        return switch (in.getKindCase()) {
            case ADVERT ->
                new Advert(
                        Wire.map(in.getAdvert().getDevicesList(), ReplyCodec::readDevice),
                        List.copyOf(in.getAdvert().getOpenCallsList()));
            case PROVED -> readProved(in.getProved());
            case GRANTED -> new Reply.Granted(in.getGranted().getSpare());
            case DONE -> new Reply.Done();
            case MOVED -> new Reply.Moved(in.getMoved().getBytes());
            case ANSWER -> new Reply.Answer(in.getAnswer().toByteArray());
            case REFUSED ->
                new Reply.Refused(
                        Wire.value(Reply.Cause.class, in.getRefused().getCause())
                                .orElse(Reply.Cause.UNAVAILABLE),
                        in.getRefused().getReason(),
                        in.getRefused().getPlace());
            case KIND_NOT_SET -> Reply.unavailable("gave an answer of a later release");
        };
    }

    private static Grid.AdvertisedDevice writeDevice(Advert.Device device) {
        return Grid.AdvertisedDevice.newBuilder()
                .setId(device.id())
                .setName(device.name())
                .setMemoryBytes(device.memoryBytes())
                .setPermits(device.permits())
                .setRunning(device.running())
                .addAllOffers(Wire.map(device.offers(), ReplyCodec::writeOffer))
                .setState(device.state().name())
                .setReason(Wire.bounded(device.reason()))
                .setUsedBytes(device.use().usedBytes())
                .setJob(Wire.bounded(device.use().job()))
                .setCircuit(device.use().circuit())
                .setSrsLimitBytes(device.use().srsLimitBytes())
                .build();
    }

    private static Advert.Device readDevice(Grid.AdvertisedDevice in) {
        return new Advert.Device(
                in.getId(),
                in.getName(),
                in.getMemoryBytes(),
                in.getPermits(),
                in.getRunning(),
                Wire.map(in.getOffersList(), ReplyCodec::readOffer),
                Wire.value(DeviceState.class, in.getState()).orElse(DeviceState.PAUSED),
                in.getReason(),
                new Advert.Use(in.getUsedBytes(), in.getJob(), in.getCircuit(), in.getSrsLimitBytes()));
    }

    private static Grid.Offer writeOffer(Advert.Offer offer) {
        return Grid.Offer.newBuilder()
                .setCircuit(offer.key().circuit())
                .setDigest(offer.key().digest())
                .setPlace(offer.place().name())
                .setBytes(offer.bytes())
                .build();
    }

    /** An unknown place is taken for the farthest, from which a client asks before it sends work. */
    private static Advert.Offer readOffer(Grid.Offer in) {
        return new Advert.Offer(
                new Advert.Key(in.getCircuit(), in.getDigest()),
                Wire.value(Advert.Place.class, in.getPlace()).orElse(Advert.Place.DISK),
                in.getBytes());
    }

    private static Grid.Span writeSpan(Reply.Span span) {
        return Grid.Span.newBuilder()
                .setLane(span.lane())
                .setStage(span.stage())
                .setStartNanos(span.startNanos())
                .setEndNanos(span.endNanos())
                .build();
    }

    private static Reply readProved(Grid.Proved in) {
        return new Reply.Proved(
                in.getProof().toByteArray(),
                in.getReused(),
                in.getUploadedBytes(),
                Wire.map(
                        in.getSpansList(),
                        span -> new Reply.Span(
                                span.getLane(), span.getStage(), span.getStartNanos(), span.getEndNanos())));
    }
}
