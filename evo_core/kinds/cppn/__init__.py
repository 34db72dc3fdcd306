"""CPPNs: pictures that a network draws."""
