import io.sealgrid.client.ProofClient;
import io.sealgrid.proofs.input.SectorReader;

/** Usage: {@code Prove JOB PARAMS HOST:PORT}. It accepts test parameters if the property testParams is true. */
void main(String[] args) {
    var sector = SectorReader.read(Path.of(args[0]));
    try (var client = ProofClient.builder(Path.of(args[1]))
            .testParams(Boolean.getBoolean("testParams"))
            .cluster(args[2])
            .connect()) {
        IO.println(client.submit(sector).join().hex());
    }
}
