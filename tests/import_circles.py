"""An import-linter contract against circles of modules. Unlike `acyclic_siblings`, it lets folders use each other."""

from graphlib import CycleError, TopologicalSorter

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output


class NoCircles(Contract):
    """Imports inside functions and under TYPE_CHECKING count too."""

    packages = fields.ListField(subfield=fields.StringField())

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        modules = sorted(module for package in self.packages for module in graph.find_descendants(package))
        try:
            TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in modules}).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"circle": error.args[1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check: ContractCheck) -> None:
        output.print_error(" -> ".join(reversed(check.metadata["circle"])))
