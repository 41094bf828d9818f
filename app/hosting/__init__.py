"""What a host sets and runs: settings, allowed origins and the server."""
