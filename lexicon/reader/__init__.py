"""The trained reader: what a turn means for an effect."""
