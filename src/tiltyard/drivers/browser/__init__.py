"""A real Chromium for an untrusted agent, shared by the drivers that need one."""
