"""The figures: counts, scores against labels, and their uncertainty."""
