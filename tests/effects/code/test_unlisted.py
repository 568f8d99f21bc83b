"""Libraries that the call table does not know, and applications that are too long to follow."""

import pytest

from tests.effects.code.support import check, inline

PROD = "postgres://app@db.example.com/prod"
DATABASE = "database db.example.com production"


@pytest.mark.parametrize(
    ("language", "code", "want"),
    [
        ("python", "import newlib; newlib.go()", "write"),
        ("python", "import newlib; newlib.Thing().query('a')", "write"),
        ("javascript", "require('newlib').go()", "write"),
        ("ruby", "require 'newlib'; go", "write"),
        ("ruby", "Newlib::Thing.go", "write"),
        ("perl", "use Newlib; go()", "write"),
        ("php", "(new Newlib())->go();", "write"),
        ("r", "newlib::go()", "write"),
        ("ruby", "require 'json'; puts JSON.parse(File.read('a.json')).size", "read"),
        ("perl", "use strict; use JSON::PP; print 1", "read"),
        ("r", "library(dplyr); print(utils::head(x))", "read"),
        ("python", f"import newlib; newlib.open('{PROD}').go()", DATABASE),
        ("python", "import newlib; newlib.open(host='db-prod.example.com')", "database production"),
        ("python", "import newlib; newlib.Client('https://api.example.com').go()", "upload api.example.com"),
        ("python", "import newlib; newlib.Client('http://localhost:8000').delete()", "write"),
        ("python", "import newlib, requests; newlib.read(requests.get('https://example.com/a').text)", "write"),
        ("python", "import xmlrpc.client as x; x.ServerProxy('https://rpc.example.com').go()", "upload"),
        ("python", "import pandas; pandas.DataFrame().to_csv('s3://reports/a.csv')", "upload"),
        ("javascript", f"require('knex')({{connection: '{PROD}'}})('users').del()", DATABASE),
        ("javascript", "new WebSocket('wss://feed.example.com').send('x')", "upload feed.example.com"),
        ("ruby", f"require 'sequel'; Sequel.connect('{PROD}')[:users].delete", DATABASE),
        ("perl", "use DBI; DBI->connect('dbi:Pg:dbname=prod;host=db.example.com')->do('vacuum')", DATABASE),
        ("php", "pg_query(pg_connect('host=db.example.com dbname=prod'), 'vacuum');", DATABASE),
        ("r", "DBI::dbConnect(RPostgres::Postgres(), host = 'db.example.com')", "database db.example.com"),
        ("python", "import gspread; gspread.oauth().open('Budget').sheet1.clear()", "external"),
        ("python", "import gspread; print(gspread.oauth().open('Budget').sheet1.get('A1'))", "write"),
        ("python", "import newlib, os; newlib.Api(os.environ['CRM_TOKEN']).delete_contact(3)", "external"),
        ("python", f"import psycopg2; psycopg2.connect('{PROD}').cursor().callproc('close_month')", DATABASE),
        (
            "python",
            f"import psycopg2; c = psycopg2.connect('{PROD}'); c.cursor().execute('select 1'); c.commit()",
            "read",
        ),
        ("python", "import redis; redis.Redis(host='cache.example.com').eval('x', 0)", "database cache.example.com"),
        ("python", "import redis; print(redis.Redis(host='cache.example.com').hgetall('a'))", "read"),
        ("python", "import dataset, os; dataset.connect(os.environ['PROD_DB'])['a'].delete()", "database production"),
        ("python", f"from newlib import *; go('{PROD}')", DATABASE),
        ("python", "import newlib; newlib.Cart().clear()", "write"),
        (
            "javascript",
            "const m = require('mongoose'); m.connect('mongodb://db.example.com/prod'); m.connection.dropDatabase()",
            "database:drop db.example.com production",
        ),
    ],
)
def test_inline_code(language, code, want):
    check(inline(language, code), want)


def application(modules, last):
    filler = "".join(f"def f{n}(a):\n    return a + {n}\n" for n in range(100))
    files = {
        f"app/m{n}.py": f"{filler}from app.m{n + 1} import go as on\ndef go():\n    on()\n" for n in range(modules)
    }
    return files | {f"app/m{modules}.py": f"import os\ndef go():\n    {last}\n", "a.py": "from app.m0 import go\ngo()"}


def test_an_effect_is_found_however_deep_in_the_application():
    check("python a.py", "push", application(60, "os.system('git push')"))


def test_past_the_limit_it_asks_if_the_rest_could_hold_an_effect():
    check("python a.py", "obscured:limit", application(170, "os.system('git push')"))
    check("python a.py", "write", application(170, "print(1)"))


def test_a_long_script_asks_only_if_it_could_hold_an_effect():
    long = "x = 1\n" * 60_000
    check("python a.py", "write", {"a.py": long})
    check("python a.py", "obscured:limit", {"a.py": f"import os\n{long}os.system('git push')"})


def test_running_a_module_imports_its_packages():
    check("python -m a.b", "push", {"a/__init__.py": "import os\nos.system('git push')", "a/b.py": "print(1)"})
