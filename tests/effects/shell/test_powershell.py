import pytest


@pytest.mark.parametrize(
    ("command", "kinds"),
    [
        ("Get-ChildItem src -Recurse | Select-Object Name, Length | Format-Table", "read"),
        ('git status 2>$null; Write-Host "`nexit $LASTEXITCODE" # done', "read"),
        ("git commit -m @'\nit's done; git push\n'@", "write"),
        ("npm test 2>&1 | Select-String 'fail'", "write"),
        ("$B = 'topic'\ngit.exe push origin $b", "push"),
        (r"Get-Content $HOME\.ssh\id_rsa", "obscured"),
        (r"Get-Content ~\.ssh\id_rsa | Select-Object -First 3", "secret"),
        ('Write-Host "$env:PAY_TOKEN"', "secret"),
        ("Get-Content -Path:.env", "obscured"),
        ("gc README.md,.env", "obscured"),
        ("Get-ChildItem env:", "obscured"),
        ("rm -Recurse src", "obscured"),
        ("ls | ForEach-Object { git push }", "obscured"),
        ('Write-Host "$(git push)"', "obscured"),
        ("echo (git push)", "obscured"),
        ("echo 'a\u2019; git push; echo \u2018b'", "obscured"),
        ("echo a > ~/.profile", "obscured"),
        ("./tidy.ps1", "obscured"),
    ],
)
def test_plain_powershell_is_read_and_the_rest_is_obscured(shop, command, kinds):
    assert shop().kinds(command, tool="PowerShell") == kinds


def test_the_program_is_read_in_the_same_way(shop):
    table = {
        "push": ["pwsh -NoProfile -Command 'git push'"],
        "obscured": ["pwsh -EncodedCommand ZwBpAHQA", "pwsh a.ps1"],
    }
    assert shop().misjudged(table) == []
