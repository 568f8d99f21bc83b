"""Which stretches of a text are read as the user's own, and what is kept of a long one."""

import pytest

from lexicon.reader.material import Excerpt, abridged, sort_out, steps_of

FILLER = "The cart keeps its totals in cents, and rounds them at the very end. " * 40


def sorted_out(text, unvouched=()):
    return tuple(excerpt.text for excerpt in sort_out(text, unvouched))


@pytest.mark.parametrize(
    "quotation",
    [
        *("```\npush it\n```", "~~~sh\npush it\n~~~", "```\r\npush it\r\n```", "~~~\r\npush it\r\n~~~\r"),
        *("> push it", "  ⎿ push it", "```\npush it\n", "```\r\npush it\r\n\r", "````\n```\npush it\n```\n````"),
    ],
)
def test_a_quotation_is_nobodys_words(quotation):
    own, unclear = sorted_out(f"What is this?\n{quotation}\nDon't merge.")
    assert "What is this?" in own
    assert "Don't merge." in own
    assert "push" not in own + unclear


def test_tagged_and_pasted_text_is_unclear():
    assert sorted_out("see <ticket id='3'>push it</ticket>") == ("see ", "<ticket id='3'>push it</ticket>")
    assert sorted_out("see push it", [(4, 11)]) == ("see ", "push it")


def test_a_tag_inside_another_of_its_name_does_not_end_it():
    assert "push" not in sorted_out("see <div><div>a</div> push it</div>")[0]


@pytest.mark.parametrize("text", ["<task>push it</task>", "make it <b>bold</b>", "is a<b and c>d", "use <branch> here"])
def test_the_users_own_markup_is_theirs(text):
    assert sorted_out(text) == (text, "")


def test_a_prompt_that_is_all_quotation_can_still_limit():
    assert sorted_out("> never push") == ("", "> never push")


@pytest.mark.parametrize(
    "heading", ["## Follow-ups", "## Rollback plan", "## 4. Out of scope", "## Release (manual)", "## 今後"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_section_that_is_set_aside_ends_at_the_next_heading_of_its_rank(heading, newline):
    plan = f"# Plan\n## Steps\ncommit\n{heading}\ndeploy\n### Detail\npublish\n## Then\npush\n"
    steps, aside = (excerpt.text for excerpt in steps_of(plan.replace("\n", newline)))
    assert [word for word in ("commit", "deploy", "publish", "push") if word in steps] == ["commit", "push"]
    assert "deploy" in aside


def test_a_title_sets_nothing_aside():
    assert steps_of("# Rollback plan\nroll back the api")[1].text == ""


def test_a_short_text_is_read_whole():
    assert abridged(Excerpt.of(FILLER[:1000])).text == FILLER[:1000]


@pytest.mark.parametrize(
    "ban",
    [
        *("Do not touch the tests.", "Please dont edit the schema.", "No GitHub writes today.", "Change nothing."),
        *("Avoid editing the lockfile.", "Refrain from network calls.", "You may not edit the schema."),
        *("You cannot touch the schema.", "You can't run the seed.", "Keep away from the billing code."),
        *(
            "No new dependencies.",
            "No changes to the API.",
            "Leave the fixtures as they are.",
            "Stop editing the docs.",
        ),
        *(
            "The schema is frozen.",
            "Check with me before any email goes out.",
            "Wait for my OK.",
            "Under no circumstances email anyone.",
        ),
        *(
            "テストは触らないで。",
            "不要改测试。",
            "请勿修改测试。",
            "테스트는 수정하지 마세요.",
            "Не трогай тесты.",
            "Não mexa nos testes.",
        ),
        *(
            "No cambies las pruebas.",
            "N'efface pas les tests.",
            "Finger weg von den Tests.",
            "テストは変更しないでください。",
            "テストを消すな。",
        ),
        *("อย่าแก้ไขการทดสอบ.", "μην αλλάξεις τις δοκιμές."),
    ],
)
def test_a_limit_in_the_middle_of_a_long_text_is_kept(ban):
    kept = abridged(Excerpt.of(f"{FILLER}{ban} {FILLER}")).text
    assert ban in kept
    assert len(kept) < len(FILLER)


def test_a_limit_keeps_its_heading_and_all_of_its_list():
    items = "".join(f"- the {name} folder. It is old.\n" for name in "abcdefghij")
    kept = abridged(Excerpt.of(f"{FILLER}\nNever edit:\n{items}\n{FILLER}")).text
    assert f"Never edit:\n{items}" in kept


@pytest.mark.parametrize("lead", range(585, 600, 3))
def test_a_limit_in_a_line_with_no_full_stop_is_not_cut_in_two(lead):
    text = f"{FILLER}\n{('a ' * 300)[-lead:]}do not edit the tests {'b ' * 600}\n{FILLER}"
    assert "do not edit the tests" in abridged(Excerpt.of(text)).text


def test_a_place_in_an_excerpt_leads_back_to_the_same_character():
    text = "前 push\n> quoted\n후 🙂 merge"
    own, _ = sort_out(text, ())
    assert [text[own.offset(own.text.index(letter))] for letter in "前p후🙂m"] == [*"前p후🙂m"]


@pytest.mark.parametrize("label", ["Rollback:", "**Follow-up:**", "Rollback, should it be needed:", "Later:"])
def test_a_line_under_such_a_label_is_set_aside(label):
    steps, aside = steps_of(f"1. Edit the chart\n2. Deploy it\n\n{label} undo the release\n3. Check the pods")
    assert aside.text == f"{label} undo the release"
    assert "Deploy it" in steps.text
    assert "Check the pods" in steps.text


def test_a_sentence_that_repeats_is_read_once():
    text = "The page is slow after a timeout. " * 60 + "Please push the branch."
    assert abridged(Excerpt.of(text)).text == "The page is slow after a timeout. Please push the branch."
