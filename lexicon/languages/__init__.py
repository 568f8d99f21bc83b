"""Other languages than English, glossed into plain English for the grammar."""
