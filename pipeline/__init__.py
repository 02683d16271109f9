"""The stages joined: one function per command."""
