"""What the entries of the call table do. Each function takes the runtime and the entry's filled templates."""
