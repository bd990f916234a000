"""The kernels of the genetic method."""
