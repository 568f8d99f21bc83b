"""The shell model: an abstract interpreter over the syntax tree of mvdan/sh."""
