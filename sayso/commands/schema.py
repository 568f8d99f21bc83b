"""`sayso schema`."""

from pkgutil import resolve_name

import click

from hook.jsonl import Json
from sayso.output import print_json

FORMATS = {
    "policy": "hook.store.policy_file:Policy",
    "lexicon": "lexicon.schema:LexiconFile",
    "specs": "effects.programs.schema:SpecFile",
}


@click.command()
@click.argument("name", type=click.Choice(list(FORMATS)), default="policy")
def schema(name: str) -> None:
    """Print the JSON Schema of policy, lexicon or spec files, for an editor to complete and check them."""
    print_json(json_schema(name))


def json_schema(name: str) -> Json:
    from pydantic import TypeAdapter
    from pydantic.json_schema import GenerateJsonSchema

    return {"$schema": GenerateJsonSchema.schema_dialect, **TypeAdapter(resolve_name(FORMATS[name])).json_schema()}
