"""The layers that ship."""
