package io.sealgrid.client.messages;

import io.sealgrid.client.internal.wire.Grid;
import java.util.UUID;

/**
 * A request with its sender.
 *
 * @param client random for each client, and unchanged when it joins again
 * @param id unique among that client's calls
 */
public record Call(UUID client, long id, Request request) {
    /** Members of different versions refuse each other. Adding to the messages needs no new one: see {@code grid.proto}. */
    public static final int VERSION = 4;

    public byte[] encode() {
        return Wire.frame(Grid.Call.newBuilder()
                .setClientHigh(client.getMostSignificantBits())
                .setClientLow(client.getLeastSignificantBits())
                .setId(id)
                .setRequest(RequestCodec.toWire(request))
                .build());
    }

    public static Call decode(byte[] message) {
        Grid.Call in = Wire.unframe(message, Grid.Call.parser());
        return new Call(
                new UUID(in.getClientHigh(), in.getClientLow()), in.getId(), RequestCodec.fromWire(in.getRequest()));
    }
}
