package io.sealgrid.client.cluster;

import com.google.common.base.Throwables;

/** The cluster cannot be joined or cannot do the work. The message is fit for a user. */
public final class ClusterException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ClusterException(String message) {
        super(message);
    }

    /** Adds the innermost message, because Ignite's outer ones name only its own components. */
    public ClusterException(String what, Throwable cause) {
        super(what + ": " + Throwables.getRootCause(cause).getMessage(), cause);
    }

    /** Words any failure that came out of the cluster. */
    public static ClusterException of(Throwable failure) {
        if (failure instanceof ClusterException worded) {
            return worded;
        }
        return new ClusterException("the farm failed", failure);
    }
}
