"""PowerShell and cmd.exe, translated into shell code with the same effects."""
