import pytest

from effects.programs.environments import canonical_environment, environment_of


@pytest.mark.parametrize(
    ("names", "environment"),
    [
        (["gke_shop_PRD-eu1"], "production"),
        (["values-staging.yaml"], "staging"),
        (["stg2"], "staging"),
        (["shop-pre-prod"], "preprod"),
        (["non_prod"], "nonprod"),
        (["staging", "prod-cluster"], "production"),
        (["products", "device", "latest", "backstage"], ""),
    ],
)
def test_a_whole_part_of_a_name_gives_the_environment(names, environment):
    assert environment_of(*names) == environment


def test_one_word_has_a_canonical_spelling():
    assert [canonical_environment(word) for word in ("Prod", "pre-prod", "shop-prod")] == ["production", "preprod", ""]
