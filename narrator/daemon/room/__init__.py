"""The daemon's side of a room and the HTTP API."""
