"""The accelerator: gateware that evolves vectors, and its driver."""
