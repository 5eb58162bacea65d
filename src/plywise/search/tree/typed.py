from plywise.search.tree.literal import read

__all__ = ["read"]
