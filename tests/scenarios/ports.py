"""Ports for servers that cannot be asked to choose their own."""

import socket


def free_port():
    """Left in TIME_WAIT, it goes to no other test for a minute. A server with SO_REUSEADDR can bind it."""
    with socket.create_server(("127.0.0.1", 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return probe.getsockname()[1]
