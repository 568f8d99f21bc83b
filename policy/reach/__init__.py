"""Whether a grant's scope takes in an effect's, one check for each part of a scope."""
