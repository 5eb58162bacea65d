"""Optimises LLVM code for this processor, and loads it, through Numba's own LLVM."""

import llvmlite.binding as llvm
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from plywise.jit.cache import Compiled


def compiled(code: str) -> Compiled:
    with global_compiler_lock:
        codegen = cpu_target.target_context.codegen()
        module = llvm.parse_assembly(code)
        module.triple, module.data_layout = llvm.get_process_triple(), codegen._data_layout
        module.verify()
        passes, builder = codegen._module_pass_manager(opt=2)
        passes.run(module, builder)
        imports = [
            one.name for one in module.functions if one.is_declaration and "llvm." not in one.name
        ]
        return Compiled(codegen._tm.emit_object(module), imports, {}, True)


def addresses(code: Compiled, symbols: list[str]) -> list[int]:
    with global_compiler_lock:
        if not all(map(llvm.address_of_symbol, code.imports)):
            cpu_target.target_context.refresh()  # It registers the C library's mathematics.
        engine = cpu_target.target_context.codegen()._engine._ee
        engine.add_object_file(llvm.ObjectFileRef.from_data(code.machine_code))
        engine.finalize_object()
        return [engine.get_function_address(symbol) for symbol in symbols]
