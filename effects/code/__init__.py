"""What code in other languages would do: front ends, one evaluator and a table of library calls."""
