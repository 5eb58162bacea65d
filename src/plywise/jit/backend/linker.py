"""Joins a kernel's functions into one program, optimises it and emits machine code."""

import sys
import warnings
from types import FunctionType

import llvmlite.binding as llvm
from numba.core.codegen import Codegen
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from plywise.jit.backend import functions, loader
from plywise.jit.backend.pipeline import Translator, type_of
from plywise.jit.cache import Compiled

RECURSION_LIMIT = 6000
"""Numba infers types depth first, through some forty Python frames for each call."""


def build(function: object, arguments: tuple[object, ...], key: str, allocates: bool) -> Compiled:
    assert isinstance(function, FunctionType)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, RECURSION_LIMIT))
    try:
        with global_compiler_lock, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            root = functions.translate_kernel(Translator, function, arguments, type_of, allocates)
            return _emit(root, key, allocates)
    finally:
        sys.setrecursionlimit(limit)


def _emit(root: functions.Unit, key: str, allocates: bool) -> Compiled:
    codegen = cpu_target.target_context.codegen()
    module, units = _link(root, codegen)
    portable = not any("numba.dynamic.globals" in item.name for item in module.global_variables)
    environments = _export(module, root, units, key)
    if allocates:
        # Reference counts can only be pruned while the calls that change them are still in sight.
        passes, builder = codegen._module_pass_manager(opt=1, loop_vectorize=False, cost="cheap")
        passes.run(module, builder)
    passes, builder = codegen._module_pass_manager()
    passes.run(module, builder)
    symbols = [*module.functions, *module.global_variables]
    imports = [item.name for item in symbols if item.is_declaration and "llvm." not in item.name]
    return Compiled(codegen._tm.emit_object(module), imports, environments, portable)


def _link(root: functions.Unit, codegen: Codegen) -> tuple[llvm.ModuleRef, list[functions.Unit]]:
    module = llvm.parse_assembly(str(codegen._create_empty_module("kernel")))
    units = [root]
    ready_made = []
    for unit in units:
        for part in unit.library.modules:
            module.link_in(part, preserve=True)
        units += [callee for callee in unit.library.callees if callee not in units]
        ready_made += unit.library.others
    for library in dict.fromkeys(ready_made):
        module.link_in(library._get_module_for_linking(), preserve=True)
    module.verify()
    return module, units


def _export(
    module: llvm.ModuleRef, root: functions.Unit, units: list[functions.Unit], key: str
) -> dict[str, list[object]]:
    """Hides all but the entry point and the environments, and names those after the digest.

    Two kernels in one process can then never stand in for each other's functions.
    """
    constants = {unit.descriptor.env_name: unit.constants for unit in units}
    environments: dict[str, list[object]] = {}
    for item in [*module.functions, *module.global_variables]:
        if item.name == root.descriptor.llvm_cpython_wrapper_name:
            item.name = loader.entry_symbol(key)
        elif item.name in constants:
            symbol = f"{loader.entry_symbol(key)}_{len(environments)}"
            environments[symbol] = list(constants[item.name])
            item.name, item.linkage = symbol, "external"
        elif not item.is_declaration and not item.name.startswith("llvm."):
            item.linkage = "internal"
    return environments
