"""Effects say how much they take, and on which port."""

import pytest

from hook.store.effects import parse_effect, whole_effect_json
from policy.effect import Mark

PSQL = "psql -h pg.example -c"
MONGO = "mongosh --host docs.example --eval"


@pytest.mark.parametrize(
    ("command", "action"),
    [
        (f"{PSQL} 'update users set admin = true'", "write"),
        (f"{PSQL} 'update users set plan = (select id from plans where rank = 1)'", "write"),
        (f"{PSQL} 'update users set admin = true where id = 3 or 1 = 1'", "write"),
        (f"{PSQL} 'delete from users'", "truncate"),
        (f"{PSQL} 'delete from users where true returning id'", "truncate"),
        (f"{PSQL} 'delete from users where (id > 0)'", "truncate"),
        (f"""{PSQL} "delete from users where name like '%'" """, "truncate"),
        (f"{PSQL} 'with gone as (delete from users returning id) select * from gone where id = 1'", "truncate"),
        (f"{MONGO} 'db.users.updateMany({{ }}, {{$set: {{admin: true}}}})'", "write"),
        (f"{MONGO} 'db.users.deleteMany({{}}, {{w: 1}})'", "truncate"),
        ("redis-cli -h cache.example --scan | xargs redis-cli -h cache.example del", "write"),
    ],
)
def test_a_change_with_no_narrowing_condition_is_sweeping(shop, command, action):
    [effect] = shop().privileged(command)
    assert (effect.action, Mark.SWEEPING in effect.marks) == (action, True)


@pytest.mark.parametrize(
    ("command", "values"),
    [
        (f"{PSQL} 'update users set age = 40 where 1 = 1 and id = 3'", {"3"}),
        (f"""{PSQL} "delete from users where mail = 'Bo@a.example' or id in (7, 8)" """, {"bo@a.example", "7", "8"}),
        (f"""{MONGO} 'db.users.updateOne({{"id": 3}}, {{$set: {{age: 40}}}})'""", {"3"}),
        ("redis-cli -h cache.example del cart:1 cart:2", {"cart:2"}),
        ("kubectl scale deploy/api --replicas=0", {"0"}),
        ("aws ecs update-service --service api --desired-count 6", {"6"}),
        ("heroku ps:scale web=2", {"2"}),
        ("kubectl cordon node-3", {"cordon"}),
    ],
)
def test_the_context_holds_what_narrows_a_change(shop, command, values):
    [effect] = shop().privileged(command)
    assert values <= set(effect.scope.context)
    assert "40" not in effect.scope.context
    assert Mark.SWEEPING not in effect.marks


@pytest.mark.parametrize(
    "command",
    [
        "psql -h localhost -p 6543 -c 'update a set b = 1'",
        "psql postgres://app:1234@localhost:6543/shop -c 'update a set b = 1'",
        "psql 'host=localhost port=6543' -c 'update a set b = 1'",
        "PGPORT=6543 dropdb shop",
        "mysql -P 6543 -e 'update a set b = 1'",
        "redis-cli -p 6543 set a 1",
        "mongosh --port 6543 --eval 'db.a.insertOne({})'",
        "curl -d a=1 http://[::1]:6543/orders",
        "curl -d a=1 https://api.example:6543/orders?at=10:30",
    ],
)
def test_the_port_is_in_the_scope(shop, command):
    assert {effect.scope.port for effect in shop().effects(command) if effect.kind != "read"} == {"6543"}


def test_an_effect_that_was_stored_without_a_port_opens(shop):
    [effect] = shop().privileged("dropdb -p 6543 shop")
    stored = whole_effect_json(effect)
    assert parse_effect(stored) == effect
    del stored["scope"]["port"]
    assert parse_effect(stored).scope.port == ""
