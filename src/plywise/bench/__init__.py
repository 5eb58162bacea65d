"""Measures each engine, in processes of its own so that start-up and memory are its alone."""

from plywise.bench.runner import run_bench

__all__ = ["run_bench"]
