"""Proofs that a person can follow, for the cells that counting has shown to be certain."""
