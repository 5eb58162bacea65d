"""Optimises LLVM code for this processor, and loads it, through Numba's own LLVM."""

from collections.abc import Iterator
from contextlib import contextmanager

import llvmlite.binding as llvm
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from plywise.jit.cache import Compiled

_OWN_OR_BUILT_IN = ("plywise_", "llvm.")


def compiled(code: str, thorough: bool) -> Compiled:
    """Unless it is `thorough`, the time to compile matters more than the time to run."""
    with global_compiler_lock:
        options = {"opt": 2 if thorough else 0}
        cpu_target.target_context.codegen()._customize_tm_options(options)
        target = llvm.Target.from_triple(llvm.get_process_triple())
        processor = target.create_target_machine(**options)
        module = llvm.parse_assembly(code)
        module.triple, module.data_layout = processor.triple, str(processor.target_data)
        module.verify()
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = tuning.loop_interleaving = tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(processor, tuning)
        (builder.getModulePassManager() if thorough else _quick_passes()).run(module, builder)
        names = [one.name for one in module.functions if one.is_declaration]
        imports = [name for name in names if not name.startswith(_OWN_OR_BUILT_IN)]
        with _without_strength_reduction():
            return Compiled(processor.emit_object(module), imports, {}, True)


@contextmanager
def _without_strength_reduction() -> Iterator[None]:
    """The loops of rules turn only a few times, too few to repay the variables that it adds."""
    llvm.set_option("", "-disable-lsr=true")
    try:
        yield
    finally:
        llvm.set_option("", "-disable-lsr=false")


def _quick_passes() -> llvm.ModulePassManager:
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_always_inliner_pass()
    passes.add_simplify_cfg_pass()
    return passes


def addresses(code: Compiled, symbols: list[str]) -> list[int]:
    with global_compiler_lock:
        if not all(map(llvm.address_of_symbol, code.imports)):
            cpu_target.target_context.refresh()  # It registers the C library's mathematics.
        engine = cpu_target.target_context.codegen()._engine._ee
        engine.add_object_file(llvm.ObjectFileRef.from_data(code.machine_code))
        engine.finalize_object()
        return [engine.get_function_address(symbol) for symbol in symbols]
