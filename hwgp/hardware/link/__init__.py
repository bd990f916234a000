"""The serial link between a host and gateware: both ends, and a simulated wire."""
