# The one-folder binary, built from the sayso that is installed beside PyInstaller.

import sysconfig
from importlib.metadata import files
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from effects.shell.parser import find_shfmt
from hook.worker.commands import CLIENT_FILES, PACKAGES

ours = [file for file in files("sayso") if file.parts[0].isidentifier() and file.suffix != ".pyc"]
modules = [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in ours if file.suffix == ".py"]
data = [(file.locate(), file.parent) for file in ours if file.suffix != ".py"]
compiled = [file.name.partition(".")[0] for file in files("tomli") if "__mypyc" in file.name]  # imported from C
client = [(PACKAGES / path, Path(path).parent) for path in CLIENT_FILES]
python_licence = [(path, "python-licence") for path in Path(sysconfig.get_path("stdlib")).glob("LICENSE.txt")]
licences = copy_metadata("sayso", recursive=True) + python_licence

analysis = Analysis(
    [str(Path(SPECPATH, "launcher.py"))],
    hiddenimports=modules + compiled + collect_submodules("sqlglot"),
    binaries=[(find_shfmt(), ".")],
    datas=data + client + licences,
    noarchive=True,  # plain files load faster than a compressed archive
    excludes=["pkg_resources", "pygments", "readline", "setuptools", "tkinter", "unittest"],
)
# The run-time hooks import inspect, pkgutil and multiprocessing, which triples the start-up time.
scripts = [script for script in analysis.scripts if not script[0].startswith("pyi_rth_")]
program = EXE(PYZ(analysis.pure), scripts, [("X utf8", None, "OPTION")], name="sayso", exclude_binaries=True)
COLLECT(program, analysis.binaries, analysis.datas, name="sayso")
