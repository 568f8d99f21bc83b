"""Shortened subcommands, at any level."""


def test_a_shortened_subcommand_does_what_the_whole_one_does(shop):
    table = {
        "install": ["composer glob requ psy/psysh", "composer global upd", "composer global rm psy/psysh"],
        "outside": ["composer global conf minimum-stability dev", "bundler conf se jobs 4"],
        "push": ["hg pus"],
        "secret": ["tmux show-env -g"],
        "read": ["composer global sho", "hg stat", "tmux show-opt -g"],
    }
    assert shop().misjudged(table) == []
