package io.sealgrid.proofs.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Bytes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** An HTTP server on loopback that answers with whatever bytes a test chooses, and then hangs up. */
public final class LocalGateway implements AutoCloseable {
    /** {@code from} is the first byte that is asked for, and {@code number} counts the requests from 0. */
    public record Request(String path, int from, int number) {}

    private final ServerSocket server = new ServerSocket(0, 16, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    private final List<Request> requests = new CopyOnWriteArrayList<>();

    public LocalGateway(Function<Request, byte[]> answers) throws IOException {
        Thread.ofVirtual().start(() -> {
            while (!server.isClosed()) {
                try {
                    Socket client = server.accept();
                    Thread.ofVirtual().start(() -> serve(client, answers));
                } catch (IOException _) {
                    // Closed.
                }
            }
        });
    }

    /** As a server that knows ranges answers. */
    public static byte[] range(byte[] file, int from) {
        if (from >= file.length) {
            return answer(416, new byte[0]);
        }
        return answer(
                206,
                Arrays.copyOfRange(file, from, file.length),
                "Content-Range: bytes %d-%d/%d".formatted(from, file.length - 1, file.length));
    }

    public static byte[] answer(int status, byte[] body, String... headers) {
        StringBuilder head = new StringBuilder("HTTP/1.1 " + status + " X\r\nConnection: close\r\n");
        Arrays.stream(headers).forEach(header -> head.append(header).append("\r\n"));
        return Bytes.concat((head + "Content-Length: " + body.length + "\r\n\r\n").getBytes(US_ASCII), body);
    }

    public String url() {
        return "http://127.0.0.1:" + server.getLocalPort() + "/ipfs/";
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void serve(Socket client, Function<Request, byte[]> answers) {
        try (client) {
            List<String> head = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII))
                    .lines()
                    .takeWhile(line -> !line.isEmpty())
                    .toList();
            int from = head.stream()
                    .filter(line -> line.startsWith("Range:"))
                    .mapToInt(line -> Integer.parseInt(line.replaceAll("\\D", "")))
                    .sum();
            Request request = new Request(head.getFirst().replaceAll("^GET | HTTP.*", ""), from, requests.size());
            requests.add(request);
            client.getOutputStream().write(answers.apply(request));
        } catch (IOException _) {
            // The client has hung up.
        }
    }
}
