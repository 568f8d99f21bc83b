"""The live hook behind the thin client: launching, the socket, the gate and the journal."""
