"""An import-linter contract against circles of modules. Unlike `acyclic_siblings`, it lets folders use each other."""

from graphlib import CycleError, TopologicalSorter

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output
from importlinter.application import contract_utils
from importlinter.application.contract_utils import AlertLevel


class NoCircles(Contract):
    """Imports inside functions and under TYPE_CHECKING count too."""

    packages = fields.ListField(subfield=fields.StringField())
    ignored_imports = fields.SetField(subfield=fields.ImportExpressionField(), required=False)

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        contract_utils.remove_ignored_imports(graph, self.ignored_imports, AlertLevel.ERROR)
        modules = sorted(module for package in self.packages for module in graph.find_descendants(package))
        try:
            TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in modules}).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"circle": error.args[1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check: ContractCheck) -> None:
        output.print_error(" -> ".join(reversed(check.metadata["circle"])))
