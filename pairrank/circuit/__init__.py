"""Graphs as resistor networks: Laplacians, solvers and resistances. Knows nothing of rankings."""
