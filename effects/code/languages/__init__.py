"""The front ends: each turns source text into nodes and reads its interpreter's command line."""
