"""What the user said: turns in, statements out."""
