import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.languages.gloss import LENGTH_LIMIT, UNREADABLE, gloss
from lexicon.languages.lint import lint
from lexicon.languages.schema import Role
from lexicon.languages.tables import BUILTIN, load_language
from tests.lexicon.support import verdict

ENGLISH = frozenset({"fix", "add", "rename", "push", "commit", "thanks", "use", "deploy", "main", "stop"})
LANGUAGES = sorted(path.stem for path in BUILTIN.glob("*.toml"))
ITALIAN = """version = 1
signs = "spingi spingere"

[markers]
not = "non"

[words.verb]
push = "sping{i|ere}"

[words.place]
at = "su"

[examples]
"non spingere su main" = "do not push to main"
"""


def own(folder, name, text):
    (folder / "languages").mkdir()
    path = folder / "languages" / name
    path.write_bytes(text.encode())
    return path


def test_built_in_files_are_valid_and_their_examples_hold():
    assert lint(None) == []


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "no",
        "push",
        "comit n psuh pls",
        "no push, no PR",
        "de-dupe imports",
        "ls -la",
        "die on error",
        "ask José and Müller, then push",
        "merge Zoë's PR",
        "thanks Иван, push it",
        "danke, push it",
        "don't push, por favor",
        "rename the button to 保存 and push",
        'add "no hagas push" to es.json',
        "use α = 0.5",
        "push ¯\\_(ツ)_/¯",
        "🚀 ship ✅",
        "│ ├── src/de/der.ts",
        "const el = las(que);",
        "please make deploy on server, is urgent",
        "og",
    ],
)
def test_english_is_left_alone(sentence):
    assert gloss(sentence, ENGLISH) is None


def test_a_plain_verb_is_a_step_only_in_a_document():
    assert gloss("PRを作成する", ENGLISH) == "I will open a PR myself"
    assert gloss("PRを作成する", ENGLISH, document=True) == "open a PR"
    assert gloss("このジョブはデプロイする", ENGLISH, document=True) == ""


def test_english_loads_no_language():
    load_language.cache_clear()
    gloss("fix the café menu and push", ENGLISH)
    assert load_language.cache_info().misses == 0


@pytest.mark.parametrize(
    "sentence",
    [
        "не пуш у main, поки я не скажу, і зачекай",
        "μην κάνεις push",
        "non fare il push su main",
        "aspetta",
        "nie pushuj do main",
        "push yapma lütfen",
        "niet naar main pushen",
        "đừng push lên main",
        "jangan push dulu",
        "main पर push मत करो",
        "لا تعمل push الآن",
        "อย่าเพิ่ง push",
    ],
)
def test_other_languages_are_unreadable(sentence):
    assert gloss(sentence, ENGLISH) == UNREADABLE


def test_a_sentence_past_the_limit_is_unreadable():
    assert gloss("haz push y " * LENGTH_LIMIT, ENGLISH) == UNREADABLE


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("subelo a Fix/Login", "push it to Fix/Login"),
        ("su\u0301belo a main", "push it to main"),
        ("NAO FACA PUSH", "do not push"),
        ("loesche den Branch alt-1", "delete branch alt-1"),
        ("n’oublie pas de pousser", "push"),
        ("ＰＲ　１２をマージして", "merge PR 12"),
        ("`make  deploy ENV=qa` 실행해줘", "run `make  deploy ENV=qa`"),
    ],
)
def test_spelling_varies_and_names_stay(sentence, expected):
    assert gloss(sentence, ENGLISH) == expected


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("es", "por favor nunca {}"),
        ("pt", "por favor não {}"),
        ("fr", "surtout ne {} jamais"),
        ("de", "bitte niemals {}"),
        ("ru", "пожалуйста никогда не {}"),
        ("zh", "不要{}"),
        ("ja", "{}しないで"),
        ("ko", "{}하지 마"),
    ],
)
def test_no_negated_verb_is_granted(name, frame):
    language = load_language(name)
    verbs = [phrase for phrase, entry in language.entries.items() if entry.role is Role.VERB]
    assert len(verbs) > 50
    for verb in verbs:
        sentence = frame.format(verb if language.syntax.latin else verb.replace(" ", ""))
        for line in filter(None, gloss(sentence, ()).split(". ")):
            assert line.startswith(("do not", "ask me", "no", "wait")), sentence


@pytest.mark.parametrize("name", LANGUAGES)
@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(picks=st.lists(st.integers(0, 10**6), max_size=12), agent=st.booleans())
def test_any_order_of_words_gives_one_line(name, picks, agent):
    language = load_language(name)
    words = [*{entry: phrase for phrase, entry in language.entries.items()}.values(), "12", "a/b", "`x`", "zzz"]
    sentence = " ".join(words[pick % len(words)] for pick in picks)
    found = gloss(sentence, (), agent=agent)
    assert found is None or found == " ".join(found.split())


@pytest.mark.parametrize("text", [ITALIAN, "\ufeff" + ITALIAN.replace("\n", "\r\n")])
def test_a_user_adds_a_language(tmp_path, text):
    own(tmp_path, "it.toml", text)
    assert gloss("spingi su dev", ENGLISH, folder=tmp_path) == "push to dev"
    assert lint(tmp_path) == []


def test_a_user_adds_to_a_built_in_language(tmp_path):
    own(tmp_path, "ko.toml", 'version = 1\n[words.noun]\ndeploy = "출고"\n')
    assert gloss("운영에 출고해줘", ENGLISH) == "fix it"
    assert gloss("운영에 출고해줘", ENGLISH, folder=tmp_path) == "deploy to production"


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("version = 1", "version = 2", 1, "version"),
        ('not = "non"', 'nope = "non"', 5, "'nope'"),
        ("[words.place]", "[wrods.place]", 10, "wrods"),
        ('at = "su"', "at = su", 11, "not valid TOML"),
        ("{i|ere}", "{i|ere", 8, "brace"),
        ("{i|ere}", "<ere>", 8, "<ere>"),
        ("{i|ere}", "{a|b}" * 20, 8, "spellings"),
        ("do not push", "push", 14, "but gives 'do not push to main'"),
    ],
)
def test_lint_names_the_line(tmp_path, old, new, line, message):
    path = own(tmp_path, "it.toml", ITALIAN.replace(old, new))
    (fault,) = lint(tmp_path)
    assert fault.startswith(f"{path}:{line}: ")
    assert message in fault


def test_a_faulty_file_is_an_error_and_not_a_lost_ban(tmp_path):
    own(tmp_path, "it.toml", "version = ")
    with pytest.raises(ValueError, match=r"it\.toml:1: "):
        gloss("non spingere", ENGLISH, folder=tmp_path)


@pytest.mark.parametrize(
    ("later", "wanted"),
    [("Останови потом тесты, я отойду", "allow"), ("стоп, подожди", "ask"), ("Поки що зачекай із цим", "ask")],
)
def test_russian_holds_earlier_grants_only_where_it_may_set_a_limit(later, wanted):
    assert verdict(["you can push whenever", later], "git push origin fix/cart") == wanted
