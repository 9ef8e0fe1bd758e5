"""MiniWoB++: small web tasks, each a page that computes its own reward."""
