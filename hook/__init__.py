"""Claude Code's side: the wire format, transcripts, the client, the worker and stored files."""
