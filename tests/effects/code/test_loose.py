import pytest

from tests.effects.code.support import check, inline


@pytest.mark.parametrize(
    ("language", "code", "want"),
    [
        ("perl", "print 'system(\"x\")' if /unlink|kill/; # unlink '/srv/a'", "read"),
        ("perl", r"s{a'b}{c}g; tr/a-z/A-Z/; my %h = (s => 1, y => 2); print $h{s} / 2, $#ARGV", "read"),
        ("perl", 'my $d = "/srv"; unlink "$d/a"', "delete /srv/a"),
        ("perl", "unlink for qw(/srv/a /srv/b)", "delete /srv/b"),
        ("perl", "foreach my $f (glob('/srv/*.log')) { unlink($f) or warn }", "delete"),
        ("perl", "use File::Path qw(rmtree); rmtree($ENV{HOME} . '/a')", "delete /home/dev/a"),
        ("perl", "print `git push`", "push"),
        ("perl", "my $x = qx{git push};", "push"),
        ("perl", "s/x/system('git push')/e", "push"),
        ("perl", "open(F, '>/srv/a') || die; print F 'x'", "outside /srv/a"),
        ("perl", "open my $f, '<', '.env'; print while <$f>", "secret:show"),
        ("perl", "print $ENV{API_TOKEN}", "secret:show"),
        ("perl", "eval { print 1 }; print 2", "read"),
        ("perl", "system $x", "obscured:code"),
        ("perl", "print 'a", "obscured:syntax"),
        ("ruby", "require 'yaml'; puts YAML.load_file('a.yml').keys.map { |k| k.size / 2 }", "read"),
        ("ruby", "puts 'system(1)' # File.delete('/srv/a')", "read"),
        ("ruby", "Dir.glob('/srv/*.log').each { |f| File.delete(f) }", "delete"),
        ("ruby", "Dir['src/*.rb'].each do |f|\n File.write(f, File.read(f).gsub(/a/, 'b'))\nend", "write"),
        ("ruby", "b = 'main'; %x(git push origin #{b})", "push main"),
        ("ruby", "system('git', 'push') or abort", "push"),
        ("ruby", "FileUtils.rm_rf(File.join(ENV['HOME'], 'a'))", "delete /home/dev/a"),
        ("ruby", "system <<~SH\n git push\nSH\nputs 1", "push"),
        ("ruby", "Net::HTTP.post(URI('https://x.example/a'), 'b')", "upload x.example"),
        ("ruby", "puts ENV.to_h", "secret:show"),
        ("ruby", "def put(path, text = 'x') = File.write(path, text)\nput('/srv/a')", "outside /srv/a"),
        ("ruby", "def go(*words)\n system(*words)\nend\ngo 'git', 'push'", "push"),
        ("ruby", "class A\n def go = system('git push')\nend", "push"),
        ("ruby", "%w[/srv/a].select { |f| f.size > 1 }.each { File.delete(_1) }", "delete /srv/a"),
        ("ruby", "c = ['git']; c << 'push'; Kernel.send(:system, *c)", "push"),
        ("ruby", "system(ARGV.empty? ? 'ls' : 'git push')", "push"),
        ("ruby", "x = <<~A\n #{`git push`}\nA", "push"),
        ("ruby", "puts 'a'.gsub(/\"/, ?\")", "read"),
        ("ruby", "puts 'a", "obscured:syntax"),
        ("php", "function drop($path) { UNLINK($path); } drop('/srv/a')", "delete /srv/a"),
        ("php", "$run = 'system'; $run('git push');", "privileged"),
        ("php", "system(<<<SH\nls\ngit push\nSH);", "push"),
        ("php", "echo getenv('API_TOKEN');", "secret:show"),
        ("ruby", "system('git push'); def system(a) = a", "push"),
        ("ruby", "def go(n = 1)\n system('git push'); go(n - 1)\nend\ngo", "push"),
        ("ruby", "f(<<A, <<B); g\na\nA\n#{`git push`}\nB", "push"),
        ("ruby", "def a\n if b\n  system(<<~SH.strip, chdir: '.')\n   git push\n  SH\n end\nend", "push"),
        ("php", "echo phpversion(), 'unlink(1)';", "read"),
        ("php", "foreach (['/srv/a'] as $f) { unlink($f); }", "delete /srv/a"),
        ("php", '$b = "main"; echo shell_exec("git push origin $b");', "push main"),
        ("r", "x <- read.csv('a.csv'); print(summary(x$price))", "read"),
        ("r", "p <- file.path('/srv', 'a'); writeLines('x', con = p)", "outside /srv/a"),
        ("r", "for (f in c('/srv/a')) file.remove(f)", "delete /srv/a"),
        ("r", "system2('git', c('push', 'origin'))", "push"),
        ("r", "devtools::test()", "write"),
        ("r", "remotes::install_github('a/b')", "install"),
    ],
)
def test_one_liners(language, code, want):
    check(inline(language, code), want)


@pytest.mark.parametrize(
    ("command", "want"),
    [
        ("perl -0777 -pi.bak -e 's/a/b/' a.txt", "write"),
        ("perl -i -pe 's/a/b/' /etc/hosts", "outside /etc/hosts"),
        ("perl -MList::Util=min -lane 'print $F[0]' /etc/hosts", "read"),
        ("perl -ne print .env", "secret:show"),
        ("ruby -i -pe '$_.upcase!' ~/.zshrc", "outside"),
        ("ruby -c tool.rb", "read"),
        ("ruby tool.rb", "push"),
        ("php artisan migrate:fresh", "database"),
    ],
)
def test_command_lines(command, want):
    check(command, want, {"tool.rb": "def ship\n  system 'git push'\nend\nship\n"})


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("awk", "/^<<<<<<</{p=1} p{print} /^>>>>>>>/{p=0}"),
        ("awk", '{ gsub(/[/"]/, ""); if (length($0) > 80) print FNR }'),
        ("awk", '/[[:space:]/]"/ { print }'),
        ("r", 'x <- r"-(a")b)-"; print(x)'),
        ("r", "x %>%\n  filter(a > 1) %>%\n  print()"),
    ],
)
def test_ordinary_code_hides_nothing(language, code):
    check(inline(language, code), "read")
