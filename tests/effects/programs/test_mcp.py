import pytest

SANDBOX = "plugin_context-mode_context-mode__"
COUNT_LINES = "console.log(FILE_CONTENT.split('\\n').length)"


@pytest.mark.parametrize(
    ("tool", "fields", "kinds"),
    [
        ("github__get_me", {}, "read"),
        ("plugin_github_github__issue_write", {"method": "create"}, "issue"),
        ("gateway__github_merge_pull_request", {}, "merge"),
        ("github__fork_repository", {}, "external"),
        ("github__delete_branch", {"branch": "main"}, "rewrite"),
        ("claude_ai_Slack__slack_read_channel", {}, "read"),
        ("atlassian__searchJiraIssuesUsingJql", {}, "read"),
        ("atlassian__addCommentToJiraIssue", {}, "comment"),
        ("notion__API-post-search", {}, "read"),
        ("notion__notion-create-pages", {}, "external"),
        ("gmail__send_email", {"to": ["a@b.example"]}, "message"),
        ("gmail__create_draft", {"subject": "Hello"}, "external"),
        ("filesystem__read_file", {"path": "/home/ada/.ssh/id_rsa"}, "secret"),
        ("filesystem__write_file", {"path": "/home/ada/.zshrc"}, "outside"),
        ("filesystem__write_file", {"path": "/home/ada/shop/a.py"}, "write"),
        ("supabase__execute_sql", {"query": "select 1"}, "read"),
        ("supabase__execute_sql", {"query": "update a set b = 1"}, "database"),
        ("playwright__browser_click", {}, "write"),
        ("playwright__browser_file_upload", {"paths": ["/home/ada/shop/.env"]}, "secret!"),
        ("kubernetes__pods_delete", {"name": "a"}, "delete"),
        ("git__git_push", {"remote": "origin", "branch": "topic", "force": True}, "rewrite"),
        ("terminal__run_command", {"command": "git push"}, "push"),
        (f"{SANDBOX}execute", {"language": "shell", "code": "git push"}, "push"),
        (f"{SANDBOX}ctx_execute", {"language": "python", "code": "print(1)"}, "read"),
        (f"{SANDBOX}execute", {"language": "go", "code": "package main"}, "external"),
        (f"{SANDBOX}execute_file", {"path": "a.log", "language": "javascript", "code": COUNT_LINES}, "read"),
        (f"{SANDBOX}execute_file", {"path": ".env", "language": "javascript", "code": COUNT_LINES}, "secret"),
        (f"{SANDBOX}batch_execute", {"commands": [{"command": "ls"}, {"command": "git push"}]}, "push"),
        (f"{SANDBOX}batch_execute", {"commands": '[{"label": "a", "command": "git push"}]'}, "push"),
        ("acme__run_code", {"ruby_code": "system('git push')"}, "push"),
        ("acme__run_code", {"code": "design.clear()"}, "external"),
        ("ssh__exec", {"command": "rm -rf /srv/old"}, "delete remote"),
        ("acp__Edit", {"file_path": "/home/ada/shop/a.py", "old_string": "a"}, "write"),
        ("acme__edit_file", {"path": "/home/ada/.zshrc"}, "outside"),
        ("acme__write_file", {"path": "docs/a.md", "content": "a"}, "external"),
        ("acme__read_file", {"path": "/home/ada/shop/.env"}, "secret"),
        ("jetbrains__replace_text_in_file", {"pathInProject": "src/cart.py"}, "write"),
        ("serena__read_file", {"relative_path": ".env"}, "secret"),
        ("XcodeBuildMCP__build_run_sim", {}, "write"),
        ("XcodeBuildMCP__install_app_device", {}, "external"),
        ("shop__graphql_query", {"query": "mutation { productDelete(id: 1) { id } }"}, "external"),
        ("shop__graphql_query", {"query": "{ products { id } }"}, "read"),
        ("acme__query", {"query": "DELETE FROM users"}, "database"),
        ("acme__fetch", {"url": "https://a.example", "method": "POST"}, "external"),
        ("codex__codex", {"prompt": "Review", "sandbox": "read-only"}, "external"),
        ("codex__codex", {"prompt": "Fix"}, "guard"),
        ("acme__workflow_run_list", {}, "read"),
        ("acme__get_deploy_logs", {}, "read"),
        ("acme__get_or_create_user", {}, "external"),
        ("jira__get_or_create_sprint", {}, "external"),
        ("github__listAndCloseStaleIssues", {}, "external"),
        ("slack__read_and_reply", {}, "external"),
        ("exa__search_then_store", {}, "external"),
        ("queue__fetch_and_ack", {}, "external"),
        ("travel__search_and_hold_seat", {}, "external"),
        ("docs__search_and_summarize", {}, "read"),
        ("chrome__tabs_context", {"createIfEmpty": True}, "write"),
        (f"{SANDBOX}fetch_and_index", {"url": "https://a.example"}, "read"),
        ("acme__view_delete", {}, "external"),
        ("acme__list_item_add", {}, "external"),
        ("acme__get_folder", {"createIfMissing": True}, "external"),
        ("gmail__read_thread", {"mark_as_read": True}, "external"),
        ("gmail__read_thread", {"mark_as_read": False}, "read"),
        ("acme__query_records", {"operation": "delete"}, "external"),
        ("acme__query_records", {"operation": "count"}, "read"),
        ("acme__get_page", {"removeBase64Images": True}, "read"),
        ("acme__get_issue_and_comments", {}, "read"),
        ("acme__delete_list", {}, "external"),
        ("acme__update_status", {}, "external"),
        ("acme__get_secret_value", {}, "secret"),
        ("acme__rotate_logs", {}, "unknown"),
        ("acme__", {"a": {"b": [None, {"c": [[[[1]]]]}]}}, "unknown"),
    ],
)
def test_a_tool_has_the_kinds_of_its_spec_or_its_verb(shop, tool, fields, kinds):
    assert shop().kinds(tool=f"mcp__{tool}", **fields) == kinds


def test_scope_comes_from_the_fields(shop):
    [merge] = shop().privileged(tool="mcp__github__merge_pull_request", owner="o", repo="r", pullNumber=4)
    assert (merge.scope.repo, merge.scope.number, merge.scope.system) == ("o/r", "4", "github")
    [message] = shop().privileged(tool="mcp__slack__slack_post_message", channel_id="#ops")
    assert (message.scope.name, message.scope.system) == ("#ops", "slack")
