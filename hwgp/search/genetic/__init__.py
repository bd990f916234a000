"""The genetic method: a population of vectors under selection, crossover and mutation."""
