package dev.hatchery.server.rest.dispatch;

import dev.hatchery.server.auth.Access;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.host.Host;
import dev.hatchery.server.host.rooms.RoomService;
import dev.hatchery.server.socket.SocketServer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/** The parts of a server that its routes call on. */
public record ApiContext(
    Host host,
    RoomService rooms,
    SocketServer streams,
    OtherNodes otherNodes,
    Access access,
    ServerLimits limits,
    PrometheusMeterRegistry meters) {}
