"""Task runners: what a Makefile target, a package.json script or a task of their kin would run."""
