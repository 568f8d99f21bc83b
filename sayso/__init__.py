"""The command line and the installer."""

__version__ = "0.1.0"
