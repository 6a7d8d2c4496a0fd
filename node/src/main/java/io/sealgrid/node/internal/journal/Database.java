package io.sealgrid.node.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** One connection to a journal's file, for one thread at a time. */
final class Database implements AutoCloseable {
    static final int VERSION = 1;

    /** Reads the row at which the results stand. */
    interface Row<T> {
        T read(ResultSet row) throws SQLException, IOException;
    }

    private final Connection connection;

    private Database(Connection connection) {
        this.connection = connection;
    }

    static Database forReading(Path file) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        return new Database(config.createConnection(url(file)));
    }

    /**
     * Makes the file, or brings it to this version. Changes last once they are committed.
     *
     * @throws InvalidInputException if the file is of a later release
     */
    static Database forWriting(Path file) throws SQLException, IOException {
        Database database = null;
        try {
            database = new Database(new SQLiteConfig().createConnection(url(file)));
            database.prepare(file);
            return database;
        } catch (SQLException | IOException | RuntimeException failure) {
            if (database != null) {
                database.close();
            }
            if (failure instanceof SQLException sql
                    && (sql.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code
                            || sql.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code)) {
                throw new IOException("it is damaged, or is no journal; move it away to start a new one", failure);
            }
            throw failure;
        }
    }

    <T> List<T> query(String sql, Row<T> reader, @Nullable Object... values) throws SQLException, IOException {
        try (PreparedStatement statement = bound(sql, values);
                ResultSet rows = statement.executeQuery()) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        }
    }

    long number(String sql) throws SQLException, IOException {
        return query(sql, row -> row.getLong(1)).getFirst();
    }

    /** Returns the number of rows that it changed. */
    int update(String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = bound(sql, values)) {
            return statement.executeUpdate();
        }
    }

    void commit() throws SQLException {
        connection.commit();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void prepare(Path file) throws SQLException, IOException {
        long version = number("PRAGMA user_version");
        if (version > VERSION) {
            throw new InvalidInputException("%s is a journal of version %d, and this release knows only version %d"
                    .formatted(file, version, VERSION));
        }
        try (Statement statement = connection.createStatement()) {
            // A search may read the whole history, which takes fewer calls with large pages. Old files keep theirs.
            statement.executeUpdate("PRAGMA page_size = 16384");
            // With a write-ahead log, readers and the writer do not wait for each other.
            statement.executeUpdate("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
            connection.setAutoCommit(false);
            for (long next = version + 1; next <= VERSION; next++) {
                statement.executeUpdate(
                        Resources.toString(Resources.getResource(Database.class, "schema-" + next + ".sql"), UTF_8));
                statement.executeUpdate("PRAGMA user_version = " + next);
            }
        }
        commit();
    }

    private PreparedStatement bound(String sql, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    /** As a URI, so that a question mark in the path is not taken for the start of options. */
    private static String url(Path file) {
        return "jdbc:sqlite:" + file.toUri();
    }
}
