"""The English grammar: text in, clauses out."""
