"""The command line and the installer."""

__version__ = "0.2.0"
