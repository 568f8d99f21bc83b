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
        ('Write-Host "$(git push)"', "push"),
        ("echo (git push)", "push"),
        ("echo 'a\u2019; git push; echo \u2018b'", "obscured"),
        ("echo a > ~/.profile", "obscured"),
        ("./tidy.ps1 -Days 3 `\n  -Quiet", "write"),
        ("./deploy.ps1", "deploy"),
        ("~/tidy.ps1", "obscured"),
        ("$head = git rev-parse HEAD; Write-Host $head.Length", "read"),
        ("$k = Get-Content .env | Select-Object -First 1; echo $k", "secret"),
        ("$out = git push", "push"),
        ("$out = Remove-Item src", "obscured"),
        ("(Remove-Item src).Count", "obscured"),
        ("Get-Content (echo .env)", "obscured"),
        (r"Push-Location src; & 'C:\Program Files\Go\bin\go.exe' test ./...; Pop-Location", "write"),
        ("& 'frob.exe' status", "obscured"),
    ],
)
def test_plain_powershell_is_read_and_the_rest_is_obscured(shop, command, kinds):
    assert shop().kinds(command, tool="PowerShell") == kinds


def test_the_program_is_read_in_the_same_way(shop):
    table = {
        "push": ["pwsh -NoProfile -Command 'git push'"],
        "obscured": ["pwsh -EncodedCommand ZwBpAHQA", "pwsh /opt/a.ps1"],
    }
    assert shop().misjudged(table) == []


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("param($Name)\nforeach ($f in Get-ChildItem) { Write-Host $f.Name }", "write"),
        ('if ($ok) { git push origin "$($b.Name)" }', "push"),
        ("Remove-Item -Recurse $Target", "obscured"),
        ("Invoke-RestMethod -Method Post $Url", "obscured"),
    ],
)
def test_a_script_of_the_project_counts_for_what_can_be_seen(shop, text, kinds):
    assert shop(files={"tidy.ps1": text}).kinds("./tidy.ps1", tool="PowerShell") == kinds


def test_a_script_that_the_session_wrote_is_obscured(shop):
    project = shop().ran(tool="Write", file_path="/home/ada/shop/tidy.ps1", content="Write-Host 1")
    assert project.kinds("./tidy.ps1", tool="PowerShell") == "obscured"
