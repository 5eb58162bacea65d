"""Drives Numba's compiler, through interfaces that are not public: hence the bound on its version.

Numba optimises and emits every function by itself, then again inside each caller. Here it only
translates each function (`functions`); a kernel's functions are then linked and optimised once, as
a whole program (`linker`). That compiles sooner, makes recursive calls direct, and gives an object
file that stands alone, which a later process loads without the compiler (`loader`).
"""
