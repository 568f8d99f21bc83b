"""The side that faces the agents: their events and transcripts, the worker, and stored files."""
