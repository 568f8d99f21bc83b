"""The values, scope matching, lifetimes and the verdict. No I/O, no program names, no English."""
