"""What programs, MCP tools and web APIs do, as told by the specs in `builtin/` and the user's own."""
