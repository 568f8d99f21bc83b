"""From clauses to statements: which action a clause means, and on what scope."""
