"""The daemon's links to other machines."""
