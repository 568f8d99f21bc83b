import re

import pytest

from replay.labels import Label, load_labels, resume_labels, save_label

FIRST = '{"tool_use_id": "t1", "want": "allow", "kinds": ["push", "pr"], "source": "elsewhere"}'
SECOND = '{"tool_use_id": "t2", "want": "deny", "topic": null}'


def loaded(tmp_path, content):
    path = tmp_path / "labels"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_labels(path)


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n{SECOND}",
        f"\ufeff\r\n{FIRST}\r\n  \r\n{SECOND}\r\n{FIRST}\r\n",
        f"[\n{FIRST},\n{SECOND}\n]",
        'tool_use_id,want,kinds\nt1,allow,"push,pr"\nt2,deny,\n',
        "\ufeffsep=;\r\nWant; Tool use ID ;Kinds;\r\n ALLOW ;t1;Push PR;\r\n;;;\r\nDeny;t2\r\n",
        'My labels\n\n"tool_use_id"\t"want"\t"kinds"\rt1\tallow\tpush;pr\rtool_use_id\twant\tkinds\rt2\tdeny\t',
    ],
)
def test_labels_load_however_they_were_saved(tmp_path, text):
    labels = loaded(tmp_path, text)
    assert [(name, label.want, label.kinds) for name, label in labels.items()] == [
        ("t1", "allow", ("push", "pr")),
        ("t2", "deny", ()),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{FIRST}\n\n{SECOND[:20]}", ":3: this is not valid JSON"),
        (f"# my labels\n{FIRST}", ":1: this is not valid JSON"),
        (
            '{"tool_use_id": "t1", "want": "maybe"}',
            ":1: want: Input should be 'allow', 'ask' or 'deny' (found 'maybe')",
        ),
        ('{"tool_use_id": "t1", "want": "ask", "want": "deny"}', "'want' is given twice"),
        ('{"tool_use_id": "t1", "want": "ask", "version": 2}', "upgrade"),
        ('{"tool_use_id": "t1", "want": "ask", "weight": -1}', ":1: weight"),
        ("tool_use_id,want\nt1,allow\nt1,ask\n", ":3: t1 is ask here and allow above"),
        ("tool_use_id,want\nt1,\n", ":2: want: Field required"),
        ("tool_use_id,want,kinds\nt1,ask,push,pr\n", ":2: the row has more cells"),
        ("tool_use_id,want,want\nt1,ask,deny\n", ":1: the column want appears twice"),
        ('tool_use_id,want,why\nt1,ask,"open\nt2,ask,x\n', ":3: unexpected end of data"),
        ("id,verdict\nt1,ask\n", "tool_use_id column"),
        (FIRST.encode("utf-16"), "Save the file as UTF-8"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        loaded(tmp_path, content)


def test_a_revised_label_replaces_the_earlier_one(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text(FIRST)
    save_label(path, Label(tool_use_id="t1", want="ask", revised=True))
    assert load_labels(path)["t1"].want == "ask"
    assert path.read_text().splitlines()[1].startswith('{"version":1,')


def test_json_is_never_appended_to_a_table(tmp_path):
    path = tmp_path / "labels.txt"
    path.write_text("tool_use_id,want\nt1,ask\n")
    with pytest.raises(ValueError, match="JSON lines"):
        resume_labels(path)
