/** The gRPC service that Curio calls. A call's message becomes an upload, the upload a job, and the job waits in a lane for memory and then goes to the farm. */
@NullMarked
package io.sealgrid.node.gateway;

import org.jspecify.annotations.NullMarked;
