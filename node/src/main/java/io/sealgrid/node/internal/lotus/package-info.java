/**
 * A seal worker of lotus-miner, on behalf of the whole farm. {@code LotusWorker} ties together {@code RpcServer}, which
 * answers the miner; {@code Sessions}, which tell it how many jobs to send; and {@code Calls}, which keeps each job until
 * the miner has its result.
 */
@NullMarked
package io.sealgrid.node.internal.lotus;

import org.jspecify.annotations.NullMarked;
