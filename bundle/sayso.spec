# The one-folder binary, built from the sayso that is installed beside PyInstaller.

import sysconfig
from importlib.metadata import files
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from effects.shell.parser import find_shfmt
from hook.worker.commands import CLIENT_FILES, PACKAGES

NOTICES = ("LICENSE", "ThirdPartyNotices.txt")
UNUSED = [
    *("doctest", "pdb", "pkg_resources", "pydoc", "pygments", "readline", "setuptools", "tkinter", "unittest"),
    *("google", "sympy", "onnxruntime.quantization", "onnxruntime.tools", "onnxruntime.transformers"),
    *("numpy.distutils", "numpy.f2py", "numpy.testing"),
]

ours = [file for file in files("sayso") if file.parts[0].isidentifier() and file.suffix != ".pyc"]
modules = [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in ours if file.suffix == ".py"]
data = [(file.locate(), file.parent) for file in ours if file.suffix != ".py"]
compiled = [file.name.partition(".")[0] for file in files("tomli") if "__mypyc" in file.name]  # imported from C
client = [(PACKAGES / path, Path(path).parent) for path in CLIENT_FILES]
python_licence = [(path, "python-licence") for path in Path(sysconfig.get_path("stdlib")).glob("LICENSE.txt")]
notices = [(file.locate(), file.parent) for file in files("onnxruntime") if file.name in NOTICES]
licences = copy_metadata("sayso", recursive=True) + python_licence + notices

analysis = Analysis(
    [str(Path(SPECPATH, "launcher.py"))],
    hiddenimports=modules + compiled + collect_submodules("sqlglot"),
    binaries=[(find_shfmt(), ".")],
    datas=data + client + licences,
    noarchive=True,  # plain files load faster than a compressed archive
    excludes=UNUSED,
)
# The run-time hooks import inspect, pkgutil and multiprocessing, which triples the start-up time.
scripts = [script for script in analysis.scripts if not script[0].startswith("pyi_rth_")]
program = EXE(PYZ(analysis.pure), scripts, [("X utf8", None, "OPTION")], name="sayso", exclude_binaries=True)
# onnxruntime's Python module holds a whole copy of its C library.
binaries, datas = (
    [entry for entry in entries if not Path(entry[0]).name.startswith("libonnxruntime.")]
    for entries in (analysis.binaries, analysis.datas)
)
COLLECT(program, binaries, datas, name="sayso")
