"""What the entries of the call table do. Each function takes the process and the entry's filled templates."""
