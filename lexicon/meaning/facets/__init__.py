"""Readers that each take one part of a scope from the words of a clause."""
